"""Who is kept. Of everyone else there is only a pseudonym, and the reason."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, datetime

from sqlalchemy import Connection, Exists, bindparam, delete, exists, insert, select, update

from corpus.ages import AgeRange, age_on, is_plausible
from corpus.database import batches
from corpus.database.keys import Key
from corpus.database.schema import (
    authors,
    forgotten,
    frontier,
    missing_posts,
    posts,
    profiles,
    release_authors,
    seen_posts,
)
from corpus.database.sources import CRAWL
from corpus.ingest import Author, count_drops
from corpus.ingest.revising import erase

from ..kinds import Kind
from ..pages.profile import Profile
from .crawls import Crawl, now
from .frontier import WAITING, Frontier
from .listings import Listings

# A kept author, or the reason why someone is not kept.
Standing = Author | str

DELETED, CLOSED, FORGOTTEN = "deleted_account", "closed_profile", "forgotten"

_FORGOTTEN = select(forgotten.c.pseudonym).where(forgotten.c.pseudonym.in_(bindparam("pseudonyms")))
_SAME_AUTHOR = authors.c.pseudonym == profiles.c.pseudonym
_READ = (
    select(*profiles.c["pseudonym", "refusal", "read_at"], *authors.c["id", "birth_date", "gender"])
    .outerjoin_from(profiles, authors, _SAME_AUTHOR)
    .where(profiles.c.pseudonym.in_(bindparam("pseudonyms")))
)
_AUTHOR = (
    select(*authors.c["id", "birth_date"], profiles.c.refusal)
    .outerjoin_from(authors, profiles, _SAME_AUTHOR)
    .where(authors.c.pseudonym == bindparam("author"))
)
_REWRITE_PROFILE = update(profiles).where(profiles.c.pseudonym == bindparam("author"))


def _wrote_in(forum_id: int) -> Exists:
    return exists().where(posts.c.author_id == authors.c.id, posts.c.forum_id == forum_id)


class Authors:
    def __init__(self, key: Key, crawl: Crawl, frontier: Frontier, listings: Listings) -> None:
        self._key = key
        self._crawl = crawl
        self._frontier = frontier
        self._listings = listings

    def pseudonym(self, network: str | None, user_id: int | None) -> str:
        return self._key.pseudonym(CRAWL, str(network), str(user_id))

    def look_up(
        self, connection: Connection, pseudonyms: Collection[str], *, even_stale: bool = False
    ) -> dict[str, Standing]:
        """The standing of those whose profile need not be read."""
        wanted = {"pseudonyms": list(pseudonyms)}
        known: dict[str, Standing] = {
            row.pseudonym: row.refusal or Author(row.id, row.birth_date, row.gender)
            for row in connection.execute(_READ, wanted)
            if (row.refusal or row.id) and (even_stale or self._is_fresh(row.refusal, row.read_at))
        }
        if len(known) < len(pseudonyms):  # Forgetting erases the row of `profiles`.
            known |= dict.fromkeys(connection.scalars(_FORGOTTEN, wanted), FORGOTTEN)
        return known

    def record(
        self, connection: Connection, network: str, user_id: int, found: Profile | str
    ) -> None:
        """Act on a profile, or on the reason why there is none: `DELETED` or `CLOSED`."""
        pseudonym = self.pseudonym(network, user_id)
        if connection.scalar(_FORGOTTEN, {"pseudonyms": [pseudonym]}):
            return
        before = connection.execute(_AUTHOR, {"author": pseudonym}).first()
        profile, refusal = (None, found) if isinstance(found, str) else (found, self._judge(found))
        reading = {"read_at": now(), "refusal": refusal}
        if not connection.execute(_REWRITE_PROFILE, {"author": pseudonym, **reading}).rowcount:
            connection.execute(insert(profiles), {"pseudonym": pseudonym, **reading})
        details = {
            "birth_date": profile.birth_date if profile and not refusal else None,
            "gender": profile.gender if profile and not refusal else None,
            "withdrawn": bool(refusal),
        }
        if before:
            connection.execute(update(authors).where(authors.c.id == before.id), details)
            born = profile.birth_date if profile and refusal in (None, "under_age") else None
            if profile and born and born != before.birth_date:
                self._correct_ages(connection, Author(before.id, born, profile.gender))
                if before.birth_date and born < before.birth_date:  # older: more posts may count
                    self._listings.restart_author(connection, pseudonym, user_id)
            if refusal == before.refusal == DELETED:
                erase(connection, self._crawl.source_id, posts.c.author_id == before.id)
        elif not refusal:
            identity = {"network": network, "user_id": str(user_id), "pseudonym": pseudonym}
            connection.execute(
                insert(authors), {"source_id": self._crawl.source_id, **identity, **details}
            )
        if refusal:
            self._frontier.drop_author(connection, pseudonym)

    def expire(self, connection: Connection, pseudonyms: Collection[str]) -> None:
        """Have these profiles read again when a page next leads to them."""
        these = update(profiles).where(profiles.c.pseudonym.in_(pseudonyms))
        connection.execute(these.values(read_at=datetime.min))

    def queue_rechecks(self, connection: Connection, forum_id: int) -> None:
        """Queue the old profiles of the authors who have posts from this forum.

        One whose post is missing counts as old: its count of posts may bear that out.
        """
        missing = select(authors.c.pseudonym).select_from(missing_posts.join(posts).join(authors))
        doubted = profiles.c.pseudonym.in_(missing.where(posts.c.forum_id == forum_id))
        earlier = profiles.c.read_at < self._crawl.run_started_at
        connection.execute(update(profiles).where(doubted, earlier).values(read_at=datetime.min))
        theirs = select(*authors.c["user_id", "pseudonym"], *profiles.c["refusal", "read_at"])
        theirs = theirs.join(profiles, _SAME_AUTHOR).where(_wrote_in(forum_id))
        for row in connection.execute(theirs).all():
            if not self._is_fresh(row.refusal, row.read_at):
                profile = self._frontier.first_page(
                    Kind.PROFILE, forum_id, int(row.user_id), pseudonym=row.pseudonym
                )
                self._frontier.reopen(connection, profile, even_if_recent=True)

    def overdue(self, connection: Connection, forum_id: int) -> Sequence[str]:
        """The pseudonyms of this forum's authors whose profile is old."""
        is_old = profiles.c.read_at < self._crawl.stale_before
        theirs = select(authors.c.pseudonym).join(profiles, _SAME_AUTHOR).where(_wrote_in(forum_id))
        return connection.scalars(theirs.where(is_old, profiles.c.refusal.is_(None))).all()

    def suspend(self, connection: Connection, pseudonyms: Sequence[str]) -> None:
        """Withdraw authors until a run reads their profiles. Nothing of theirs is deleted."""
        for batch in batches(pseudonyms):
            these = update(authors).where(authors.c.pseudonym.in_(batch))
            connection.execute(these.values(withdrawn=True))
            self.expire(connection, batch)

    def prune(self, connection: Connection) -> None:
        """Erase the id and birth date of those with no kept post and no page left to give one."""
        threads_wait = exists().where(frontier.c.state == WAITING, frontier.c.kind == Kind.THREAD)
        if connection.scalar(select(threads_wait)):
            return
        idle = select(authors.c.id).where(
            authors.c.source_id == self._crawl.source_id,
            ~exists().where(posts.c.author_id == authors.c.id),
            # `corpus forget` must still find the exports that hold them.
            ~exists().where(release_authors.c.author_id == authors.c.id),
            ~exists().where(
                frontier.c.pseudonym == authors.c.pseudonym, frontier.c.item.is_not(None)
            ),
        )
        unlink = update(seen_posts).where(seen_posts.c.author_id.in_(idle)).values(author_id=None)
        connection.execute(unlink)
        connection.execute(delete(authors).where(authors.c.id.in_(idle.correlate(None))))

    def _is_fresh(self, refusal: str | None, read_at: datetime) -> bool:
        # A deleted account is met again only if the site still lists it, or we hold its posts.
        crawl = self._crawl
        return read_at >= (crawl.run_started_at if refusal == DELETED else crawl.stale_before)

    def _judge(self, profile: Profile) -> str | None:
        if not (profile.birth_date and is_plausible(profile.birth_date, date.today())):
            return "no_birth_date"
        is_minor = age_on(date.today(), profile.birth_date) < self._crawl.options.min_age
        return "under_age" if is_minor else None

    def _correct_ages(self, connection: Connection, author: Author) -> None:
        assert author.birth_date
        theirs = select(posts.c.id, posts.c.posted_at).where(posts.c.author_id == author.id)
        ages = {id_: age_on(at, author.birth_date) for id_, at in connection.execute(theirs)}
        rows = [{"post": id_, "age_min": age, "age_max": age} for id_, age in ages.items()]
        if rows:
            connection.execute(update(posts).where(posts.c.id == bindparam("post")), rows)
        least = self._crawl.options.min_age
        connection.execute(
            delete(posts).where(posts.c.author_id == author.id, posts.c.age_min < least)
        )
        for age, count in Counter(age for age in ages.values() if age < least).items():
            count_drops(
                connection,
                self._crawl.source_id,
                "under_age",
                count,
                age=AgeRange(age, age) if age >= 0 else None,
                gender=author.gender,
            )
