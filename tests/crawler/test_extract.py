import json

from .running import Scrapy
from .test_pages import served


def test_agrees_with_the_real_pages(real_data, tmp_path):
    folder = real_data / "forumfree-threads"
    outcome = Scrapy(tmp_path, "extract", *sorted(folder.glob("*.html"))).wait()
    found = [json.loads(line) for line in outcome.stdout.splitlines()]
    expected = map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines())
    assert [post | {"text": " ".join(post["text"].split())} for post in found] == list(expected)


def test_shows_every_post_and_names_each_bad_file(make, tmp_path):
    forum = make.forum("standard", encoding="windows-1252")
    author = make.member(forum)
    post = make.post(forum, author, "Però")
    (tmp_path / "posts.html").write_bytes(served(forum, f"/?act=Search&MID={author.id}"))
    (tmp_path / "empty.html").touch()
    (tmp_path / "huge.html").write_bytes(b" " * (11 << 20))
    outcome = Scrapy(
        tmp_path, "extract", "empty.html", "absent.html", "huge.html", "posts.html"
    ).wait()
    assert json.loads(outcome.stdout) == {
        "file": "posts.html",
        "post_id": post.id,
        "author_id": author.id,
        "posted_at": post.time.isoformat(),
        "text": "Però",
    }
    assert outcome.status == 1
    for message in ("empty.html: no posts", "absent.html: No such file", "limit of 10 MB"):
        assert message in outcome.stderr
