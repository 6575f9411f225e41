"""Checking the member route against threads, whose markup is the only one seen for real."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ..failures import Failure
from ..kinds import Kind
from ..pages.posts import PagePost, read_readable_posts
from ..run import Run
from ..state.forums import MEMBERS, Forum
from ..state.visit import Visit
from .reading import read
from .trouble import give_up
from .twins import Threads

_FIRST_POSTS = 3
_LONG_WORDS = 100  # Until a post this long has agreed, no ending is taken as a sign of a whole one.
# An ending in mid-sentence, or a mark such as "... Leggi tutto".
_CUT = re.compile(r"(?:[\w,;\]]|(?:\.\.\.|…).{0,30})\Z", re.DOTALL)


async def agrees_with_threads(
    run: Run, forum: Forum, visit: Visit, posts: Sequence[PagePost]
) -> bool:
    """Whether to store this page of a member's posts."""
    threads = Threads(run, forum, visit.item)
    async with run.checks[forum.id].comparing:
        if forum.route != MEMBERS or forum.ended:
            return False
        agreed = []
        for post in [] if threads.is_spent else _worth_comparing(forum, posts):
            if (twin := await threads.twin_of(post)) is None:
                continue
            if difference := threads.difference(post, twin):
                # If the post was edited between the two requests, the page is simply read again.
                if await _is_still_listed(run, forum, visit, post):
                    _distrust(run, forum, difference)
                return False
            agreed.append(_words(post))
        if agreed:
            forum.compared_words = max(agreed)
            with run.db.write() as connection:
                run.forums.note(connection, forum, compared_words=max(agreed), distrusted=False)
        return True


def _worth_comparing(forum: Forum, posts: Sequence[PagePost]) -> list[PagePost]:
    """A few posts at first, and then any that is longer than those and so may be an excerpt."""
    readable = [post for post in posts if post.is_readable]
    # A list may cut posts by characters or by words.
    records = max(readable, key=lambda post: len(post.text)), max(readable, key=_words)
    longest = max(records, key=lambda post: post.text.endswith(("...", "…")))
    if forum.compared_words is None:
        others = [post for post in readable if post is not longest]
        return [longest, *others[:: max(1, len(others) - 1)]][:_FIRST_POSTS]
    may_be_cut = forum.compared_words < _LONG_WORDS or _CUT.search(longest.text)
    return [longest] if may_be_cut and _words(longest) > forum.compared_words else []


async def _is_still_listed(run: Run, forum: Forum, visit: Visit, post: PagePost) -> bool:
    with suppress(Failure):
        _, posts = await read(run, forum, Kind.POSTS, read_readable_posts, visit.item, visit.start)
        return any(again.text == post.text for again in posts)
    return True


def _distrust(run: Run, forum: Forum, difference: str) -> None:
    reason = f"its lists of members' posts differ from its threads ({difference})"
    with run.db.write() as connection:
        run.forums.note(connection, forum, distrusted=True, compared_words=None)
        give_up(run, connection, forum, Kind.POSTS, reason)
        if not forum.ended:  # What the member route has stored must be put right.
            run.forums.read_again(connection, forum)


def _words(post: PagePost) -> int:
    return len(post.text.split())
