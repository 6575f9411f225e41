"""Reading a person's profile: once for a network, and again when it has grown old."""

import asyncio

from ..failures import Failure, Missing
from ..kinds import Kind
from ..pages.profile import Profile, read_profile
from ..run import Run
from ..state.forums import Forum
from ..state.people import Standing
from ..state.tasks import Task


async def meet(run: Run, forum: Forum, user_id: int) -> tuple[Standing, Profile | None]:
    """Someone's standing, and their profile if it had to be read for that."""
    person = run.people.pseudonym(forum.network, user_id)

    def look_up() -> dict[str, Standing]:
        with run.db.read() as connection:
            return run.people.look_up(connection, [person])

    # Two pages in flight may need the same person.
    async with run.meeting.setdefault(person, asyncio.Lock()):
        if known := look_up():
            return known[person], None
        profile = await _read(run, forum, user_id)
        return look_up()[person], profile


async def visit_profile(run: Run, forum: Forum, task: Task) -> None:
    assert task.item
    with run.db.read() as connection:
        stale = run.people.is_stale(connection, task.pseudonym)
    if stale:
        await _read(run, forum, task.item)
    with run.db.write() as connection:
        run.frontier.finish(connection, task)


async def _read(run: Run, forum: Forum, user_id: int) -> Profile | None:
    if reason := run.failed_profiles.get((forum.id, user_id)):
        again = Failure(reason)
        again.kind = Kind.PROFILE
        raise again
    try:
        profile = await _fetch(run, forum, user_id)
    except Failure as failure:
        run.failed_profiles[forum.id, user_id] = str(failure)
        raise
    with run.db.write() as connection:
        run.people.record(connection, str(forum.network), user_id, profile)
    run.pages_read[Kind.PROFILE] += 1
    run.strikes.pop((forum.id, Kind.PROFILE), None)
    return profile


async def _fetch(run: Run, forum: Forum, user_id: int) -> Profile | None:
    """The profile, or None for a deleted account."""
    try:
        _, profile = await run.reader.read(forum.address, Kind.PROFILE, read_profile, user_id)
    except Missing:
        # A forum that is gone says so of every profile, though the accounts live on.
        with run.db.read() as connection:
            if not run.frontier.has_read(connection, forum.id):
                raise
        return None
    return profile
