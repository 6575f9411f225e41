"""Small practice forums, made to order."""

from datetime import date, datetime, timedelta

from crawler.practice.model import Forum, Network, Post
from crawler.practice.prose import Inventor

BORN = date(1985, 6, 15)


class Maker:
    def __init__(self):
        self.inventor = Inventor()
        self.network = Network([])
        self._threads = {}
        self._serial = 0

    def forum(self, layout="standard", **details):
        forum = Forum(f"Forum {len(self.network.forums)}", layout=layout, **details)
        self.network.forums.append(forum)
        self._threads[forum] = self.inventor.thread("Una discussione", 1, "Generale")
        return forum

    def member(self, forum, posts=0, born=BORN, words=25, **details):
        person = self.inventor.person(born)
        vars(person).update(details)
        forum.members.append(person)
        for _ in range(posts):
            self.post(forum, person, words=words)
        return person

    def post(self, forum, author, text=None, time=None, words=25, thread=None, **details):
        """A post, by default later than all before it."""
        self._serial += 1
        time = time or datetime(2020, 1, 1, 9, 30, 5) + timedelta(hours=self._serial)
        text = text or self.words(words)
        post = Post(self._serial, author, time, thread or self._threads[forum], text, **details)
        forum.posts.append(post)
        return post

    def words(self, count):
        return " ".join(self.inventor.text(count).split()[:count])
