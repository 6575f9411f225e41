"""From real pages and real posts to an export."""

from click.testing import CliRunner
from sqlalchemy import select

from corpus.commands import main
from corpus.database.schema import authors, posts

from .replay import Replay


def corpus(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def test_the_default_crawl_of_real_pages_stores_exactly_the_right_posts(
    real_data, make, crawler_of, tmp_path
):
    make.forum()
    crawl = crawler_of(make.network)
    replay = crawl.served.fault = Replay(real_data)
    outcome = crawl()
    columns = posts.c.platform_id, authors.c.user_id, *posts.c["posted_at", "age_min", "text"]
    stored = {
        id_: (int(user_id), time, age, "".join(text.split()))
        for id_, user_id, time, age, text in crawl.query(select(*columns).join(authors))
    }
    expected = replay.expected(min_words=20)
    assert len(expected) > 10
    assert stored == {id_: (*post[:3], "".join(post[3].split())) for id_, post in expected.items()}
    assert "met 1,451 posts of the" in outcome.stdout
    assert "the forum states 100,309 in all" in outcome.stdout
    assert "threads were read, as the member list page" in outcome.stdout

    corpus("tag-topics", "--db", crawl.location)
    out = tmp_path / "export"
    corpus("export", "--db", crawl.location, "--out", out, "--split", "none", "--unit", "post")
    assert sum(len(path.read_text("utf-8").splitlines()) for path in out.glob("*.jsonl")) > 5
