"""A practice network that serves the authors of an importable file."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from corpus.ages import AgeRange, age_on
from corpus.errors import CorpusError
from corpus.readers import Record
from corpus.text import clean

from .invent import WRITTEN_AROUND, new_forum
from .model import Forum, Member, Network, Thread
from .prose import Inventor

_POSTS_A_THREAD = 40
_OPEN_RANGE_YEARS = 10


def network_from_records(records: Iterable[Record], *, seed: int = 0) -> Network:
    """A forum for each of the file's forums, or else topics, and a member for each author.

    An author with an age gets a birth date and times that fit it; one without hides theirs.
    Topics only group the authors: no page names them, so tagging has real work to do.
    """
    by_author: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_author[record.author or record.origin].append(record)
    if not by_author:
        raise CorpusError("The file holds no posts. Give one that `corpus import` reads.")
    builder = _Builder(Inventor(seed))
    for written in by_author.values():
        builder.add_author(written)
    return Network(list(builder.forums.values()))


class _Builder:
    def __init__(self, inventor: Inventor) -> None:
        self.forums: dict[str | None, Forum] = {}
        self._inventor = inventor

    def add_author(self, written: list[Record]) -> None:
        share = self._inventor.random.random()  # where in a range of ages this member is
        ages = [record.age and _within(record.age, share) for record in written]
        stated = next((record.birth_date for record in written if record.birth_date), None)
        oldest = max(filter(None, ages), default=None)
        born = stated or self._inventor.birth_date(oldest or 30, WRITTEN_AROUND)
        gender = next((r.gender for r in written if r.gender in ("female", "male")), None)
        member = self._inventor.person(born, gender)
        if not (stated or oldest):
            member.shows = "nothing"
        taken: set[tuple[date, str]] = set()
        for record, age in zip(written, ages, strict=True):
            text = clean(record.text)
            time = self._time(member, record.date, age or oldest)
            # Where a layout shows no post ids, the same text twice in a day is one post.
            for _ in range(10 if (time.date(), text) in taken else 0):
                time = self._time(member, None, age_on(time, born))
                if (time.date(), text) not in taken:
                    break
            taken.add((time.date(), text))
            self._add_post(self._forum(record), member, time, text)

    def _time(self, member: Member, stated: datetime | None, age: int | None) -> datetime:
        born = member.birth_date
        if stated and age in (None, age_on(stated, born)):
            return stated.replace(microsecond=0, tzinfo=None)
        usual = max(0, age_on(WRITTEN_AROUND - timedelta(days=365), born))
        return self._inventor.moment(born, usual if age is None else age)

    def _forum(self, record: Record) -> Forum:
        key = record.forum or record.topic
        if key not in self.forums:
            number = len(self.forums)
            name = record.forum or f"Forum {number + 1}"
            self.forums[key] = new_forum(number, name, origin=(key, record.author, record.text))
        return self.forums[key]

    def _add_post(self, forum: Forum, member: Member, time: datetime, text: str) -> None:
        if not forum.members or forum.members[-1] is not member:
            forum.members.append(member)
        forum.posts.append(self._inventor.post(member, time, self._thread(forum), text))

    def _thread(self, forum: Forum) -> Thread:
        number, place = divmod(len(forum.posts), _POSTS_A_THREAD)
        if place:
            return forum.posts[-1].thread
        return self._inventor.thread(f"Discussione {number + 1}", 1, "Generale")


def _within(ages: AgeRange, share: float) -> int:
    return ages.low + int(share * min(ages.high - ages.low + 1, _OPEN_RANGE_YEARS))
