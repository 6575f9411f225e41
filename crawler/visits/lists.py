"""Visits to the pages that lead to others."""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from corpus.errors import CorpusError
from corpus.ingest.titles import note_starters

from ..failures import Empty, Repeated
from ..health import SectionCount
from ..kinds import Kind
from ..pages import lists
from ..pages.counts import read_section_size, read_totals
from ..pages.notices import read_notice
from ..pages.page import Page, number_in, query_of
from ..run import Run
from ..state.authors import FORGOTTEN
from ..state.forums import THREADS, Forum
from ..state.posts import note_authors
from ..state.visit import Visit
from ..targets import forum_address, is_local
from .identifying import is_known_forum
from .paging import finish_list
from .profiles import suggest_witnesses
from .reading import read


async def visit_directory(run: Run, visit: Visit) -> None:
    directory = str(run.options.directory_url)
    page, listed = await run.reader.read(
        directory, Kind.DIRECTORY, lists.read_directory, start=visit.start
    )
    most = run.options.top + len(run.options.forums)
    with run.db.write() as connection:
        fingerprint = run.frontier.fingerprint(forum.url for forum in listed)
        # Page 1 is the unnumbered page again, unless the numbers start at 0.
        if visit.start > 1 and run.frontier.repeats(connection, visit, fingerprint):
            raise Repeated("the server sent an earlier page again")
        run.frontier.finish(connection, visit, fingerprint=fingerprint)
        known = len(run.forums.by_id)
        for forum in listed:
            # A practice directory never leads to the real site, nor a real one to this machine.
            if len(run.forums.by_id) < most and is_local(forum.url) == is_local(directory):
                with suppress(CorpusError):
                    run.add_forum(connection, replace(forum, url=forum_address(forum.url)))
        if len(run.forums.by_id) < most and (len(run.forums.by_id) > known or visit.start < 2):
            links = [query_of(link.get("href", "")) for link in page.all("next_page")]
            number = max([visit.start + 1, *(number_in(link, "p") or 0 for link in links)])
            run.frontier.add(connection, [visit.at(min(number, visit.start + 2), promised=False)])


async def visit_index(run: Run, forum: Forum, visit: Visit) -> None:
    """The index names the forum, and on the thread route leads to its sections."""

    def is_index(page: Page) -> bool:
        return bool(lists.read_sections(page)) or (forum.route != THREADS and not read_notice(page))

    if forum.route == THREADS:
        await run.reader.check_allowed(forum.address, Kind.PROFILE)
    page, _ = await read(run, forum, Kind.INDEX, is_index)
    sections = lists.read_sections(page)
    with run.db.write() as connection:
        if forum.route == THREADS and is_known_forum(run, connection, forum, page, sections):
            return
        run.forums.describe(connection, forum, lists.read_forum(page))
        run.forums.note(connection, forum, stated_posts=read_totals(page).posts)
        run.frontier.finish(connection, visit, marks=[run.frontier.mark(id_) for id_ in sections])
        if forum.route == THREADS:
            _queue_sections(run, connection, forum, sections)


async def visit_section(run: Run, forum: Forum, visit: Visit) -> None:
    def holds_threads_or_is_empty(page: Page) -> bool:
        return bool(lists.read_threads(page)) or (visit.start == 0 and lists.is_section(page))

    page, _ = await read(
        run, forum, Kind.SECTION, holds_threads_or_is_empty, visit.item, visit.start
    )
    threads = lists.read_threads(page)
    if not threads and not visit.attempts and read_notice(page):
        raise Empty("the page says that it has nothing to list")  # It must say so twice.
    run.health[forum.id, Kind.THREAD].suggest(thread.id for thread in threads[:3])
    starters = {thread.id: thread.starter_id for thread in threads if thread.starter_id}
    pseudonyms = {id_: run.authors.pseudonym(forum.network, id_) for id_ in starters.values()}
    with run.db.write() as connection:
        ids = [thread.id for thread in threads]
        sections = run.checks[forum.id].sections
        if visit.start == 0:
            sections.setdefault(visit.item, SectionCount(read_section_size(page) or 0))
        count = sections.get(visit.item) or SectionCount(0)
        count.met.update(ids)
        goes_on = finish_list(run, connection, visit, page, ids)
        # Its rows shift when a thread is deleted or gets a reply, so it may be read once more.
        if visit.start and not goes_on and len(count.met) < count.stated:
            count.stated = 0
            run.listings.restart(connection, visit.at(0))
        run.remember_nicknames(connection, (name for row in threads for name in row.nicknames))
        known = run.authors.look_up(connection, pseudonyms.values(), even_stale=True)
        suggest_witnesses(run, forum, pseudonyms, known)
        started = [
            (thread_id, pseudonyms[id_], known.get(pseudonyms[id_]))
            for thread_id, id_ in starters.items()
        ]
        note_authors(connection, run.db.key, forum, started)
        others = {thread_id: who for thread_id, who, standing in started if standing != FORGOTTEN}
        note_starters(connection, run.db.key, forum.id, others)
        firsts = [
            run.frontier.first_page(Kind.THREAD, forum.id, row.id, size=row.posts)
            for row in threads
        ]
        run.listings.offer(connection, firsts)
        _queue_sections(run, connection, forum, lists.read_sections(page))


async def visit_members(run: Run, forum: Forum, visit: Visit) -> None:
    for needed in (Kind.PROFILE, Kind.POSTS):
        await run.reader.check_allowed(forum.address, needed)
    page, members = await read(run, forum, Kind.MEMBERS, lists.read_members, start=visit.start)
    ids = [member.id for member in members]
    with run.db.write() as connection:
        if visit.start == 0:
            if is_known_forum(run, connection, forum, page, ids):
                return
            index = run.frontier.first_page(Kind.INDEX, forum.id).at(0, promised=False)
            run.frontier.add(connection, [index])
        finish_list(run, connection, visit, page, ids)
        run.forums.settle_network(connection, forum, lists.read_account_links(page))
        run.remember_nicknames(connection, (member.nickname for member in members))
        pseudonyms = {id_: run.authors.pseudonym(forum.network, id_) for id_ in ids}
        known = run.authors.look_up(connection, pseudonyms.values())
        suggest_witnesses(run, forum, pseudonyms, known)
        firsts = [
            run.frontier.first_page(
                Kind.POSTS, forum.id, member.id, pseudonym=pseudonyms[member.id], size=member.posts
            )
            for member in members
            if member.posts != 0 and not isinstance(known.get(pseudonyms[member.id]), str)
        ]
        run.listings.offer(connection, firsts)
    checks = run.checks[forum.id]
    checks.lists_posters = checks.lists_posters or any(member.posts != 0 for member in members)


def _queue_sections(run: Run, connection: Connection, forum: Forum, ids: list[int]) -> None:
    for id_ in ids:
        run.frontier.reopen(connection, run.frontier.first_page(Kind.SECTION, forum.id, id_))
