"""The age paper's route, with the libraries used the usual way.

python -m benchmarks.baselines.crawl URL,URL DATABASE
"""

import sys
from datetime import datetime

from bs4 import BeautifulSoup
from langdetect import DetectorFactory, detect
from scrapy.http import Response
from sqlalchemy import create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from .extract import soup_posts
from .spiders import PaperSpider, run


class Base(DeclarativeBase):
    pass


class Post(Base):
    __tablename__ = "posts"

    id: Mapped[int] = mapped_column(primary_key=True)
    author_id: Mapped[int] = mapped_column(index=True)
    posted_at: Mapped[datetime]
    age: Mapped[int]
    lang: Mapped[str]
    text: Mapped[str]


class UsualSpider(PaperSpider):
    """Whole-page BeautifulSoup, langdetect on each post that is kept, and a commit for each."""

    def __init__(self, forums: str, database: str) -> None:
        super().__init__(forums)
        DetectorFactory.seed = 0
        engine = create_engine(f"sqlite:///{database}")
        Base.metadata.create_all(engine)
        self.session = Session(engine)

    def keep(self, response: Response) -> None:
        for post in soup_posts(BeautifulSoup(response.text, "lxml")):
            if len(post["text"].split()) >= 20:
                age = post["posted_at"].year - response.meta["born"]
                self.session.add(
                    Post(id=post.pop("post_id"), age=age, lang=detect(post["text"]), **post)
                )
                self.session.commit()


if __name__ == "__main__":
    run(UsualSpider, *sys.argv[1:])
