"""A seeded history: a practice network changes and misbehaves while crawls run and are killed."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import count
from random import Random

from sqlalchemy import event

from corpus.errors import CorpusError
from corpus.forgetting import forget
from crawler.kinds import Kind
from crawler.practice import faults
from crawler.practice.prose import Inventor

from .making import Maker
from .offline import Killed, OfflineCrawler

NO_RESULTS = faults.show("<body><script>ff_layout=2</script>Nessun risultato</body>")
UNKNOWN_WORDS = faults.show("<body><script>ff_layout=1</script>Qui non si passa.</body>")
KINDS = [Kind.PROFILE, Kind.POSTS, Kind.THREAD, Kind.MEMBERS, Kind.SECTION, Kind.INDEX]


class History:
    def __init__(self, seed, db):
        self.random = Random(seed)
        self.make = Maker()
        self.make.inventor = Inventor(seed)
        self.events = []  # for the message of a failure
        self.forgotten = set()
        self.threads = {}
        for _ in range(self.random.choice((1, 1, 1, 2))):
            self._found_forum()
        self.forums = self.make.network.forums
        self.crawl = OfflineCrawler(self.make.network, db)
        self.route = self.random.choice(("auto", "members", "threads"))

    def unfold(self):
        """One to three troubled crawls, with changes after each."""
        for _ in range(self.random.randint(1, 3)):
            self._troubled_crawl()
            for _ in range(self.random.randint(1, 4)):
                self._change(between_crawls=True)

    def healthy_crawl(self, **options):
        self.crawl.served.fault = None
        has_excerpts = any(forum.excerpt_words for forum in self.forums)
        route = "auto" if has_excerpts and self.route == "members" else self.route
        self.events.append(("healthy crawl", route, options))
        return self.crawl(route=route, at_once=self.random.choice((1, 4)), **options)

    def expected(self):
        kept = self.make.network.expected()
        return [post for post in kept if (post.forum, post.user_id) not in self.forgotten]

    def _found_forum(self):
        choose = self.random.choice
        forum = self.make.forum(
            choose(("quirks", "standard", "mobile")),
            network=choose(("forumfree.it", None)),
            members_a_page=choose((3, 30)),
            lists_counts=choose((True, True, False)),
            newest_first=choose((True, True, False)),
        )
        self.threads[forum] = [
            self.make.inventor.thread(f"Discussione {n}", 1 + n % 2, "Sezione") for n in range(3)
        ]
        # Whatever happens, the forum keeps a post and a public profile.
        self._write(forum, self.make.member(forum, shows="nothing"), 1)
        self._write(forum, None, 1)
        for posts in (choose((17, 33)), 3, choose((1, 15))):
            self._write(forum, self.make.member(forum), posts)
        self._write(forum, self.make.member(forum, shows=choose(("nothing", "no_year"))), 2)

    def _write(self, forum, author, posts):
        for _ in range(posts):
            thread = self.random.choices(self.threads[forum], (6, 1, 1))[0]
            self.make.post(forum, author, words=self.random.choice((4, 21, 24, 32)), thread=thread)

    def _troubled_crawl(self):
        random = self.random
        if random.random() < 0.15:
            self.route = random.choice(("auto", "members", "threads"))
        options = {"route": self.route, "recheck_days": random.choice((0, 90))}
        if random.random() < 0.15:
            options["words_per_author"] = 200
        fault = None
        for _ in range(random.randint(0, 2)):
            fault = _chained(self._fault(), fault)
        self.crawl.served.fault = fault
        last_commit = random.randrange(40) if random.random() < 0.4 else None
        self.events.append(("crawl", options, {"killed at commit": last_commit}))
        commits = count()

        def die_in_time(connection):
            if last_commit is not None and next(commits) >= last_commit:
                connection.connection.rollback()
                raise Killed

        event.listen(self.crawl.db.engine, "commit", die_in_time)
        try:
            with suppress(Killed):
                self.crawl(at_once=random.choice((1, 4)), **options)
        finally:
            event.remove(self.crawl.db.engine, "commit", die_in_time)

    def _fault(self):
        random = self.random
        name, fault = random.choice(
            [
                *[("404", faults.refuse(404)), ("change", self._change_midway)] * 3,
                *[("no results", NO_RESULTS)] * 2,
                ("unknown words", UNKNOWN_WORDS),
                ("403", faults.refuse(403)),
                ("503", faults.refuse(503)),
                ("login", faults.login_wall),
                ("ignored offset", faults.ignore_offset),
            ]
        )
        where = random.choice([{}, {}, {"start": 15}, *({"kind": k} for k in KINDS + KINDS[:3])])
        after = random.randrange(3 if where else 20)
        times = random.choice((1, 2) if name == "change" else (1, 1, 3, 10, None))
        self.events.append((name, where, {"after": after, "times": times}))
        return faults.only(fault, after=after, times=times, **where)

    def _change_midway(self, ask, answer):
        self._change(between_crawls=False)
        return answer(ask)

    def _change(self, *, between_crawls):
        changes = [self.post, self.edit, self.delete_posts] * 3 + [
            *(self.delete_own_posts, self.move_post, self.join, self.rename, self.leave),
            *(self.hide_or_show, self.close_or_open, self.correct_birth_date, self.cut_or_not),
        ]
        if between_crawls:
            changes += [self.move_forum, self.forget, self.wait, self.wait]
        change, forum = self.random.choice(changes), self.random.choice(self.forums)
        member = self.random.choice(forum.members[1:])
        self.events.append((change.__name__, forum.name, member.id))
        change(forum, member)

    def post(self, forum, member):
        self._write(forum, member, self.random.choice((1, 3, 16)))

    def edit(self, forum, member):
        for post in self._some_posts(forum, 3):
            post.text = self.make.words(self.random.choice((4, 22, 35)))

    def delete_posts(self, forum, member):
        for post in self._some_posts(forum, self.random.choice((1, 3, 16))):
            forum.posts.remove(post)

    def delete_own_posts(self, forum, member):
        forum.posts[:] = [post for post in forum.posts if post.author is not member]

    def move_post(self, forum, member):
        for post in self._some_posts(forum, 2):
            forum.posts.remove(post)
            forum.posts.append(replace(post, thread=self.random.choice(self.threads[forum])))

    def join(self, forum, member):
        self._write(forum, self.make.member(forum), 2)

    def rename(self, forum, member):
        member.nickname = f"Nuovonome{len(self.events)}x"

    def leave(self, forum, member):
        member.deleted = True

    def hide_or_show(self, forum, member):
        member.shows = "nothing" if member.shows == "date" else "date"

    def close_or_open(self, forum, member):
        member.closed = not member.closed

    def correct_birth_date(self, forum, member):
        turns_18_midway = (datetime(2002, 1, 1) + timedelta(days=self.random.randrange(4))).date()
        member.birth_date = self.random.choice((date(1970, 2, 3), turns_18_midway))

    def cut_or_not(self, forum, member):
        forum.excerpt_words = None if forum.excerpt_words else 28

    def move_forum(self, forum, member):
        self.crawl.move(forum)

    def forget(self, forum, member):
        address = self.crawl.served.addresses[forum]
        with suppress(CorpusError):  # Nothing may have been read at this address yet.
            forget(self.crawl.db, f"{address}?act=Profile&MID={member.id}")
            self.forgotten.add((forum.name, member.id))

    def wait(self, forum, member):
        self.crawl.days_passed += self.random.choice((30, 200))

    def _some_posts(self, forum, most):
        posts = forum.posts[2:]
        return self.random.sample(posts, min(most, len(posts)))


def _chained(fault, inner):
    if inner is None:
        return fault
    return lambda ask, answer: fault(ask, lambda asked: inner(asked, answer))
