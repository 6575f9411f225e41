"""How complete the crawl is, for readers of the corpus. It names no page and no person."""

from typing import Any

from sqlalchemy import Connection, func, select

from .schema import crawl_forums, crawls, frontier

_OPTIONS_SHOWN = ("route", "min_words", "min_age", "words_per_author", "seed")


def completeness(connection: Connection) -> dict[str, Any]:
    """Pages by state, forums ended early by reason, and the latest crawl's options.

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
        "options": {name: latest.options[name] for name in _OPTIONS_SHOWN},
    }
