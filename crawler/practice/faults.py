"""Ways for the practice network to misbehave.

served.fault = only(refuse(429, retry_after="2"), kind=Kind.PROFILE, times=1)
"""

import re
from dataclasses import replace
from itertools import count

from .server import Answer, Fault
from .site import Ask, Reply


def only(fault: Fault, *, after: int = 0, times: int | None = None, **where: object) -> Fault:
    """`fault` for requests with the fields `where`: `times` of them, after the first `after`."""
    matches = count(-after)

    def sometimes(ask: Ask, answer: Answer) -> Reply:
        if all(getattr(ask, name) == value for name, value in where.items()):
            number = next(matches)
            if number >= 0 and (times is None or number < times):
                return fault(ask, answer)
        return answer(ask)

    return sometimes


def refuse(status: int, *, retry_after: str | None = None) -> Fault:
    headers = {"Retry-After": retry_after} if retry_after else {}
    return lambda ask, answer: Reply(b"<html><body>No.</body></html>", status, headers)


def redirect(location: str) -> Fault:
    return lambda ask, answer: Reply(status=302, headers={"Location": location})


def show(html: str, status: int = 200) -> Fault:
    page = f"<html>{html}</html>".encode()
    return lambda ask, answer: Reply(page, status, {"Content-Type": "text/html; charset=utf-8"})


def rewrite(pattern: str, replacement: str) -> Fault:
    def rewritten(ask: Ask, answer: Answer) -> Reply:
        reply = answer(ask)
        body = re.sub(pattern.encode(), replacement.encode(), reply.body, flags=re.DOTALL)
        return replace(reply, body=body)

    return rewritten


def truncate(*, admitting: bool) -> Fault:
    """Stop after a tag halfway. If `admitting`, Content-Length still gives the full size."""

    def truncated(ask: Ask, answer: Answer) -> Reply:
        reply = answer(ask)
        length = {"Content-Length": str(len(reply.body))} if admitting else {}
        half = reply.body[: reply.body.rindex(b">", 0, len(reply.body) // 2) + 1]
        return Reply(half, reply.status, reply.headers | length)

    return truncated


def declare_charset(charset: str) -> Fault:
    """Name a charset in the header, whatever the page is in."""
    headers = {"Content-Type": f"text/html; charset={charset}"}
    return lambda ask, answer: replace(answer(ask), headers=headers)


def ignore_offset(ask: Ask, answer: Answer) -> Reply:
    return answer(replace(ask, start=0))


login_wall = redirect("/?act=Login")
challenge = show("<title>Just a moment...</title><form id='challenge-form'></form>", 503)
