"""Reading a profile: once for a network, and again when it has grown old."""

import asyncio
from collections.abc import Mapping

from ..failures import Failure, Gone, Missing
from ..kinds import Kind
from ..pages.page import Page
from ..pages.profile import Profile, read_profile
from ..run import Run
from ..state.authors import CLOSED, DELETED, FORGOTTEN, Standing
from ..state.forums import Forum
from ..state.visit import Visit
from .reading import read_unless_gone

# With a quarter showing a birth date, so many in a row without one come once in 300 forums.
_DATELESS_IN_A_ROW = 20
_PROFILES_TRIED_OTHERWISE = 10


async def meet(run: Run, forum: Forum, user_id: int) -> Standing:
    """Someone's standing, for which their profile is read if it is unknown or old."""
    pseudonym = run.authors.pseudonym(forum.network, user_id)
    # Two pages in flight may need the same profile.
    async with run.meeting.setdefault(pseudonym, asyncio.Lock()):
        with run.db.read() as connection:
            if known := run.authors.look_up(connection, [pseudonym]):
                return known[pseudonym]
        found = await _read(run, forum, user_id)
        profile = found if isinstance(found, Profile) else None
        with run.db.write() as connection:
            run.authors.record(connection, str(forum.network), user_id, found)
            run.remember_nicknames(connection, [profile.nickname] if profile else [])
            return run.authors.look_up(connection, [pseudonym], even_stale=True)[pseudonym]


async def visit_profile(run: Run, forum: Forum, visit: Visit) -> None:
    assert visit.item
    await meet(run, forum, visit.item)
    with run.db.write() as connection:
        run.frontier.finish(connection, visit)


def suggest_witnesses(
    run: Run, forum: Forum, pseudonyms: Mapping[int, str], known: Mapping[str, Standing]
) -> None:
    """Those whom a page has just linked to, by user id, are likely to have a profile."""
    unfit = FORGOTTEN, DELETED, CLOSED
    fit = (id_ for id_, pseudonym in pseudonyms.items() if known.get(pseudonym) not in unfit)
    run.health[forum.id, Kind.PROFILE].suggest(fit)


async def seek_birth_dates(run: Run, forum: Forum) -> bool:
    """On a forum that has shown no birth date, look for one on the mobile and English pages."""
    for user_id in list(run.checks[forum.id].dateless):
        if await _read_otherwise(run, forum, user_id):
            return True
    return False


async def _read(run: Run, forum: Forum, user_id: int) -> Profile | str:
    """The profile, or why there is none."""
    if reason := run.failed_profiles.get((forum.id, user_id)):
        again = Failure(reason)
        again.kind = Kind.PROFILE
        raise again
    try:
        _, profile = await read_unless_gone(run, forum, Kind.PROFILE, read_profile, user_id)
    except Gone as gone:
        run.closed_profiles += not isinstance(gone.news, Missing)
        return DELETED if isinstance(gone.news, Missing) else CLOSED
    except Failure as failure:
        run.failed_profiles[forum.id, user_id] = str(failure)
        run.health[forum.id, Kind.PROFILE].unread.add(user_id)
        raise
    run.pages_read[Kind.PROFILE] += 1
    checks = run.checks[forum.id]
    checks.post_counts[user_id] = profile.posts
    checks.shows_birth_dates |= bool(profile.birth_date)
    if checks.shows_birth_dates:
        return profile
    # Hidden birth dates and ones that we cannot read look alike.
    checks.dateless.setdefault(user_id, False)
    checks.unknown_labels |= set(profile.unknown_labels)
    if profile.unknown_labels or _is_kept(run, forum, user_id):
        return await _read_otherwise(run, forum, user_id) or profile
    if len(checks.dateless) == _DATELESS_IN_A_ROW and await seek_birth_dates(run, forum):
        return await _read(run, forum, user_id)
    return profile


def _is_kept(run: Run, forum: Forum, user_id: int) -> bool:
    pseudonym = run.authors.pseudonym(forum.network, user_id)
    with run.db.read() as connection:
        known = run.authors.look_up(connection, [pseudonym], even_stale=True)
    return not isinstance(known.get(pseudonym, ""), str)


async def _read_otherwise(run: Run, forum: Forum, user_id: int) -> Profile | None:
    """The profile in a form that shows a birth date. Those refused without it are met again."""
    checks = run.checks[forum.id]
    if checks.dateless[user_id] or sum(checks.dateless.values()) >= _PROFILES_TRIED_OTHERWISE:
        return None
    checks.dateless[user_id] = True
    found = await run.reader.read_other_forms(forum.address, Kind.PROFILE, _if_dated, user_id)
    if found is None:
        return None
    checks.shows_birth_dates = True
    refused = [run.authors.pseudonym(forum.network, id_) for id_ in checks.dateless]
    with run.db.write() as connection:
        if refused := list(run.authors.look_up(connection, refused)):
            run.authors.expire(connection, refused)
            run.forums.read_again(connection, forum)
    return found[1]


def _if_dated(page: Page) -> Profile | None:
    profile = read_profile(page)
    return profile if profile and profile.birth_date else None
