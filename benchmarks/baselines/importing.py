"""Importing as one would write it: langdetect on each post, and batched ORM inserts."""

import json
import sys
from pathlib import Path

from langdetect import DetectorFactory, LangDetectException, detect
from sqlalchemy import create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    pass


class Post(Base):
    __tablename__ = "posts"

    id: Mapped[int] = mapped_column(primary_key=True)
    author: Mapped[str] = mapped_column(index=True)
    text: Mapped[str]
    lang: Mapped[str]


def main(path: str, database: str) -> None:
    DetectorFactory.seed = 0
    engine = create_engine(f"sqlite:///{database}")
    Base.metadata.create_all(engine)
    with Session(engine) as session, Path(path).open(encoding="utf-8") as file:
        for number, row in enumerate(map(json.loads, file), 1):
            try:
                lang = detect(row["text"])
            except LangDetectException:
                lang = "und"
            session.add(Post(author=row["author"], text=row["text"], lang=lang))
            if number % 1000 == 0:
                session.flush()
        session.commit()


if __name__ == "__main__":
    main(*sys.argv[1:])
