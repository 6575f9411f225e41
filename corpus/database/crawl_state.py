"""How complete the crawl is, for readers of the corpus. It names no page and no person."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, case, func, select

from .schema import POST_IS_SHOWN, authors, crawl_forums, crawls, forums, frontier, posts

_OPTIONS_SHOWN = ("route", "min_words", "min_age", "words_per_author", "seed")
_LISTINGS = {"members": "member's posts", "threads": "thread"}  # by route
_IS_ON_ROUTE = frontier.c.kind == case(_LISTINGS, value=crawl_forums.c.route)


def completeness(connection: Connection) -> dict[str, Any]:
    """Pages by state, forums ended by reason, each forum's `coverage` and the latest options.

    Empty for a database that was never crawled into. Pages beyond `words_per_author` and those
    of an ended forum count as waiting.
    """
    latest = connection.execute(select(crawls).order_by(crawls.c.id.desc()).limit(1)).first()
    if latest is None:
        return {}
    states = select(frontier.c.state, func.count()).group_by(frontier.c.state)
    pages = dict(connection.execute(states).all())
    reason = crawl_forums.c.ended
    ended = select(reason, func.count()).where(reason.is_not(None)).group_by(reason)
    return {
        "finished": latest.finished_at is not None,
        "pages": {
            "done": pages.get("done", 0),
            "waiting": pages.get("waiting", 0) + pages.get("parked", 0),
            "failed": pages.get("failed", 0),
        },
        "forums_ended": dict(sorted(connection.execute(ended).all())),
        "forums": coverage(connection),
        "options": {name: latest.options[name] for name in _OPTIONS_SHOWN},
    }


def coverage(connection: Connection, crawl_id: int | None = None) -> list[dict[str, Any]]:
    """What each forum gave, beside the counts that it states: in one crawl, or in any.

    `stated` is the total on its index. `listed` adds up the counts of the threads, or of the
    members not refused, that the crawl set out to read, and `met` is the posts seen in those.
    Each is None where it is not known. `note` tells what a reader of the numbers should know.
    `gave_text` stays true when the posts have left, since an earlier export may hold them.
    """
    crawled = select(forums.c.address, forums.c.topic, crawl_forums).join(crawl_forums)
    if crawl_id is not None:
        crawled = crawled.where(crawl_forums.c.crawl_id == crawl_id)
    is_listed = (frontier.c.start == 0) & (frontier.c.listed_in == crawl_forums.c.crawl_id)
    is_read = frontier.c.state == "done"
    sums = (
        select(
            frontier.c.forum_id,
            func.sum(case((is_listed & _IS_ON_ROUTE, frontier.c.size))).label("listed"),
            func.sum(case((_IS_ON_ROUTE, frontier.c.met))).label("met"),
            func.count(case((~is_read, 1))).label("unread"),
            func.min(case((frontier.c.state == "failed", frontier.c.error))).label("error"),
        )
        .join_from(frontier, crawl_forums, frontier.c.forum_id == crawl_forums.c.forum_id)
        .group_by(frontier.c.forum_id)
    )
    pages = {row.forum_id: row for row in connection.execute(sums)}
    shown = select(posts.c.forum_id, func.count()).join(authors).group_by(posts.c.forum_id)
    stored = dict(connection.execute(shown.where(POST_IS_SHOWN, ~authors.c.withdrawn)).all())
    return [
        _entry(forum, pages.get(forum.forum_id), stored.get(forum.forum_id, 0))
        for forum in connection.execute(crawled.order_by(forums.c.address))
    ]


def describe_coverage(forum: Mapping[str, Any]) -> str:
    """An entry of `coverage` in words, without the forum's address."""
    whose = "its threads" if forum["route"] == "threads" else "the members kept"
    parts = []
    if forum["met"] is not None or forum["listed"] is not None:
        of = f" of the {forum['listed']:,} listed for" if forum["listed"] is not None else " of"
        parts.append(f"met {forum['met'] or 0:,} posts{of} {whose}")
    if forum["stated"] is not None:
        parts.append(f"the forum states {forum['stated']:,} in all")
    parts.append(f"{forum['stored']:,} stored")
    return "; ".join(filter(None, [*parts, forum["note"]]))


def _entry(forum: Any, pages: Any, stored: int) -> dict[str, Any]:
    listed, met = (
        None if n is None else int(n)
        for n in ((pages.listed, pages.met) if pages else (None, None))
    )
    notes = [forum.why_threads and f"threads were read, as {forum.why_threads}"]
    if forum.ended:
        notes.append(f"ended, as {forum.ended}")
    elif not stored:
        gone = "its posts have since left the corpus"
        notes.append(gone if forum.gave_text else f"it gave nothing: {_why_nothing(pages, met)}")
    if forum.route == "members" and met and forum.compared_words is None:
        notes.append("members' posts could not be compared with their threads")
    return {
        "address": forum.address,
        "topic": forum.topic,
        "route": forum.route,
        "stated": forum.stated_posts,
        "listed": listed,
        "met": met,
        "stored": stored,
        "gave_text": bool(stored) or forum.gave_text,
        "note": "; ".join(filter(None, notes)) or None,
    }


def _why_nothing(pages: Any, met: int | None) -> str:
    if pages and pages.error:
        return f"pages failed ({pages.error})"
    if not pages or pages.unread:
        return "it has not been read to the end"
    if met:
        return "no post is long enough and by an adult who shows a birth date"
    return "no adult who shows a birth date has posts there"
