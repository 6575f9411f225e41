"""The requests of a probe: one page of each kind, and a few profiles."""

from collections.abc import Callable, Sequence
from datetime import date
from random import Random
from typing import TypeVar

from corpus.ages import is_plausible
from corpus.text import count_words

from ..failures import Closed, Failure, Unreadable, Wall
from ..fetching.fetcher import Fetcher
from ..fetching.reader import Reader
from ..kinds import Kind, page_url
from ..options import Options
from ..pages import lists
from ..pages.layouts import Layouts
from ..pages.notices import read_notice
from ..pages.page import Page
from ..pages.pager import read_pager
from ..pages.posts import PagePost, read_readable_posts
from ..pages.profile import Profile, read_profile, read_unknown_labels
from .findings import Findings

T = TypeVar("T")

BUDGET = 15
_PROFILES_BEFORE_GIVING_UP = 2  # One may just be private.


async def probe(address: str, fetcher: Fetcher, layouts: Layouts) -> Findings:
    """Look at the forum at `address`, in at most `BUDGET` requests."""
    fetcher.budget = BUDGET
    survey = _Survey(address, Reader(fetcher, layouts))
    findings = survey.findings
    try:
        for kind in Kind:
            if kind is not Kind.DIRECTORY:
                findings.allowed[kind] = await fetcher.allows(page_url(address, kind, 1))
        findings.delay = max(fetcher.pace.delay, await fetcher.crawl_delay(address))
        await survey.run()
    except Failure as failure:
        findings.failed[None] = str(failure)
    findings.requests = fetcher.requests
    return findings


class _Survey:
    def __init__(self, address: str, reader: Reader) -> None:
        self.findings = Findings(address)
        self._reader = reader

    async def run(self) -> None:
        findings = self.findings
        authors = await self._thread_route()
        if read := await self._read(Kind.MEMBERS, lists.read_members, "members"):
            page, findings.members = read
            pager = read_pager(page, 0, len(findings.members))
            findings.member_pages = pager.pages or (None if pager.step else 1)
        posters = [member.id for member in findings.members if member.posts != 0]
        Random(0).shuffle(posters)
        people = list(dict.fromkeys(posters + authors))
        if people:
            await self._profile(people[0])
            if theirs := await self._read(Kind.POSTS, read_readable_posts, "posts", people[0]):
                self._weigh(theirs[1])
        for tried, user_id in enumerate(people[1:], 1):
            is_hopeless = not findings.profiles and tried >= _PROFILES_BEFORE_GIVING_UP
            if self._reader.fetcher.requests >= BUDGET or is_hopeless:
                break
            await self._profile(user_id)

    async def _thread_route(self) -> list[int]:
        """Go from the index to a thread, and return its authors."""
        index = await self._read(Kind.INDEX, lists.read_sections, "sections")
        sections = index[1] if index else []
        for section in sections[:2]:  # The first is often empty, or private.
            if read := await self._read(Kind.SECTION, lists.read_threads, "threads", section):
                page, threads = read
                break
        else:
            return []
        self.findings.threads_posts = [thread.posts or 1 for thread in threads]
        self.findings.section_pages = len(sections) * (read_pager(page, 0, len(threads)).pages or 1)
        longest = max(threads, key=lambda thread: thread.posts or 0)
        thread = await self._read(Kind.THREAD, read_readable_posts, "posts", longest.id)
        posts = thread[1] if thread else []
        self._weigh(posts)
        return [post.author_id for post in posts if post.author_id]

    async def _profile(self, user_id: int) -> None:
        findings = self.findings
        read = await self._read(Kind.PROFILE, _as_list, "profile", user_id)
        if not read:
            return
        (profile,) = read[1]
        is_new = not findings.unknown_labels.keys() >= set(profile.unknown_labels)
        findings.unknown_labels |= dict.fromkeys(profile.unknown_labels)
        if is_new and not profile.birth_date and not findings.birth_dates:
            address = findings.address
            if again := await self._reader.read_other_forms(address, Kind.PROFILE, _dated, user_id):
                page, profile = again
                findings.pages.append((Kind.PROFILE, page))
        born = profile.birth_date
        findings.profiles += 1
        findings.birth_dates += bool(born and is_plausible(born, date.today()))
        findings.parsed[Kind.PROFILE] = f"{findings.profiles} read"

    async def _read(
        self,
        kind: Kind,
        parse: Callable[[Page], list[T] | None],
        rows: str,
        item: int | None = None,
    ) -> tuple[Page, list[T]] | None:
        findings = self.findings
        read: tuple[Page, list[T]] | None = None
        try:
            read = await self._reader.read(findings.address, kind, parse, item)
        except Failure as failure:
            if isinstance(failure, Closed) and failure.wall is Wall.CHALLENGE:
                raise
            findings.failed[kind] = str(failure)
            if isinstance(failure, Unreadable) and failure.page:
                findings.pages.append((kind, failure.page))
                if kind is Kind.PROFILE:
                    findings.unknown_labels |= dict.fromkeys(read_unknown_labels(failure.page))
            if isinstance(failure, Unreadable) and self._may_read_otherwise(kind, failure):
                read = await self._reader.read_other_forms(findings.address, kind, parse, item)
        if read:
            findings.parsed[kind] = f"{len(read[1])} {rows}"
            findings.pages.append((kind, read[0]))
        return read

    def _may_read_otherwise(self, kind: Kind, failure: Unreadable) -> bool:
        """A page that says why it is empty is believed, and an empty section is common."""
        if kind is Kind.SECTION or kind in self.findings.parsed:
            return False
        return not (failure.page and read_notice(failure.page) in ("error", "no_results"))

    def _weigh(self, posts: Sequence[PagePost]) -> None:
        lengths = (count_words(post.text) for post in posts)
        self.findings.kept_words += [n if n >= Options.min_words else 0 for n in lengths]


def _as_list(page: Page) -> list[Profile]:
    profile = read_profile(page)
    return [profile] if profile else []


def _dated(page: Page) -> Profile | None:
    profile = read_profile(page)
    return profile if profile and profile.birth_date else None
