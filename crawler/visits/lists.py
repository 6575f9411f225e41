"""Visits to the pages that lead to others."""

from contextlib import suppress
from dataclasses import replace

from corpus.errors import CorpusError
from corpus.masking.remembering import remember_nicknames

from ..failures import Repeated
from ..kinds import Kind
from ..pages import lists
from ..pages.notices import read_notice
from ..pages.page import Page, number_in, query_of
from ..run import Run
from ..state.forums import THREADS, Forum
from ..state.tasks import Task
from ..targets import forum_address, is_local
from .paging import finish_page


async def visit_directory(run: Run, task: Task) -> None:
    directory = str(run.options.directory_url)
    page, listed = await run.reader.read(
        directory, Kind.DIRECTORY, lists.read_directory, start=task.start
    )
    most = run.options.top + len(run.options.forums)
    with run.db.write() as connection:
        fingerprint = run.frontier.fingerprint(forum.url for forum in listed)
        # Page 1 is the unnumbered page again, unless the numbers start at 0.
        if task.start > 1 and run.frontier.repeats(connection, task, fingerprint):
            raise Repeated("the server sent an earlier page again")
        run.frontier.finish(connection, task, fingerprint)
        known = len(run.forums.by_id)
        for forum in listed:
            # A practice directory never leads to the real site, nor a real one to this machine.
            if len(run.forums.by_id) < most and is_local(forum.url) == is_local(directory):
                with suppress(CorpusError):
                    run.add_forum(connection, replace(forum, url=forum_address(forum.url)))
        if len(run.forums.by_id) < most and (len(run.forums.by_id) > known or task.start < 2):
            links = [query_of(link.get("href", "")) for link in page.all("next_page")]
            number = max([task.start + 1, *(number_in(link, "p") or 0 for link in links)])
            run.frontier.add(connection, [task.at(min(number, task.start + 2), promised=False)])


async def visit_index(run: Run, forum: Forum, task: Task) -> None:
    """The index names the forum, and on the thread route leads to its sections."""

    def is_index(page: Page) -> bool:
        return bool(lists.read_sections(page)) or (forum.route != THREADS and not read_notice(page))

    if forum.route == THREADS:
        await run.reader.check_allowed(forum.address, Kind.PROFILE)
    page, _ = await run.reader.read(forum.address, Kind.INDEX, is_index)
    with run.db.write() as connection:
        run.forums.describe(connection, forum, lists.read_forum(page))
        run.forums.settle_network(connection, forum, lists.read_account_links(page))
        if forum.route == THREADS:
            run.frontier.offer(connection, _sections(run, forum, page))
        run.frontier.finish(connection, task)


async def visit_section(run: Run, forum: Forum, task: Task) -> None:
    def holds_threads_or_may_be_empty(page: Page) -> bool:
        known = task.start == 0 and page.layout_name is not None
        return bool(lists.read_threads(page)) or (
            known and read_notice(page) in (None, "no_results")
        )

    page, _ = await run.reader.read(
        forum.address, Kind.SECTION, holds_threads_or_may_be_empty, task.item, task.start
    )
    threads = lists.read_threads(page)
    with run.db.write() as connection:
        if following := finish_page(run, connection, task, page, [row.id for row in threads]):
            run.frontier.reopen(connection, following)
        tasks = [
            run.frontier.task(Kind.THREAD, forum.id, row.id, size=row.posts) for row in threads
        ]
        run.frontier.offer(connection, tasks + _sections(run, forum, page))


async def visit_members(run: Run, forum: Forum, task: Task) -> None:
    for needed in (Kind.PROFILE, Kind.POSTS):
        await run.reader.check_allowed(forum.address, needed)
    page, members = await run.reader.read(
        forum.address, Kind.MEMBERS, lists.read_members, start=task.start
    )
    with run.db.write() as connection:
        if following := finish_page(run, connection, task, page, [row.id for row in members]):
            run.frontier.reopen(connection, following)
        if task.start == 0:
            index = run.frontier.task(Kind.INDEX, forum.id).at(0, promised=False)
            run.frontier.add(connection, [index])
        run.forums.settle_network(connection, forum, lists.read_account_links(page))
        remember_nicknames(connection, run.db.key, (member.nickname for member in members))
        posters = {run.people.pseudonym(forum.network, m.id): m for m in members if m.posts != 0}
        known = run.people.look_up(connection, posters)
        tasks = [
            run.frontier.task(Kind.POSTS, forum.id, member.id, pseudonym=person, size=member.posts)
            for person, member in posters.items()
            if not isinstance(known.get(person), str)
        ]
        run.frontier.offer(connection, tasks)


def _sections(run: Run, forum: Forum, page: Page) -> list[Task]:
    return [run.frontier.task(Kind.SECTION, forum.id, id_) for id_ in lists.read_sections(page)]
