"""What the parser sees in saved pages."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from corpus.errors import CorpusError

from .pages.layouts import Layouts
from .pages.page import Page
from .pages.posts import read_owner, read_posts
from .settings import DOWNLOAD_MAXSIZE


def extract(path: Path, layouts: Layouts) -> Iterator[dict[str, Any]]:
    """Every post of a saved thread, or list of a member's posts, unfiltered.

    for post in extract(Path("thread.html"), Layouts()):
        print(post["author_id"], post["text"])
    """
    facts = path.stat()
    if facts.st_size > DOWNLOAD_MAXSIZE:
        raise CorpusError(f"{path} is over the limit of {DOWNLOAD_MAXSIZE >> 20} MB for a page.")
    page = Page(path.read_bytes(), layouts, now=datetime.fromtimestamp(facts.st_mtime))
    posts = [] if page.declares_unknown_layout else read_posts(page)
    if not posts:
        raise CorpusError(
            f"{path}: no posts found ({page.layout_name or 'unknown'} layout). Give the page of "
            "a thread or of a member's posts, or your own selectors with --selectors."
        )
    names_nobody = not any(post.author_id or post.nickname for post in posts)
    owner = read_owner(page) if names_nobody else None
    for post in posts:
        yield {
            "file": path.name,
            "post_id": post.id,
            "author_id": post.author_id or owner,
            "posted_at": post.posted_at and post.posted_at.isoformat(),
            "text": post.text,
        }
