"""Drawing the posts to label, and writing their sheet."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from sqlalchemy import Connection, Select, func, select

from ..database import Database, batches
from ..database.schema import POST_IS_SHOWN, authors, labels, posts, predictions
from ..database.sources import choose_sources
from ..documents.shuffling import shuffle_key
from ..errors import CorpusError
from ..forgetting.releases import begin_release, record_release
from ..ingest.author_language import POST_LANGUAGE
from ..masking import Masker
from ..output.files import SHEETS, check_target
from ..output.spreadsheets import write_sheet
from ..output.staging import staged
from ..selection import ALL_LANGUAGES, require_count, require_several
from ..tasks import IRONY, label_name, task_named
from ..text.language import UNDETERMINED, main_language
from .row_ids import MEASURE, TRAIN, SheetPost, fingerprint, seal

DEFAULT_TRAIN = 100
_TRAIN_POSTS_AN_AUTHOR = 3
_CELL_CHARACTERS = 30_000  # Excel holds no more than 32,767.

logger = logging.getLogger(__name__)

Posts = Select[int, int, int]


@dataclass(frozen=True)
class Sampled:
    """How many rows of each part a sheet has."""

    measure: int
    train: int


def sample_sheet(
    db: Database,
    path: Path | str,
    sources: Sequence[str] = (),
    *,
    task: str = IRONY.name,
    measure: int = 200,
    train: int | None = None,
    lang: str | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Sampled:
    """Write masked posts that have no label yet, shuffled, showing neither score nor part.

    `measure` are drawn at random. `train` are chosen by stored score: by default 100, or none if
    there are no scores.
    """
    require_several("sources", sources)
    for name, value in {"measure": measure, "train": train or 0, "seed": seed}.items():
        require_count(name, value)
    path, task, random = Path(path), label_name(task), Random(seed)
    check_target(path, SHEETS, overwrite=overwrite)
    begin_release(db, path)
    masker = Masker(db)
    with staged(path, overwrite=overwrite) as draft:
        with db.read() as connection:
            source_ids = choose_sources(connection, sources).values()
            eligible = _eligible(connection, source_ids, lang)
            draw = _Draw(connection, source_ids, task)
            draw.take(eligible.order_by(shuffle_key(random), posts.c.id), measure, MEASURE)
            _take_by_score(connection, draw, eligible, train)
            if not draw.drawn:
                raise CorpusError(
                    "No post is left to label. Choose another --source or --lang, or ask for more "
                    "with --measure."
                )
            drawn = random.sample(draw.drawn, len(draw.drawn))
            found = _fetch(connection, [post.post_id for post in drawn])
        texts = {post: masker.mask(found[post.post_id].text) for post in drawn}
        drawn = [post for post in drawn if texts[post]]  # One that only stated an age is now empty.
        rows = [(seal(db.key, post), texts[post][:_CELL_CHARACTERS], None) for post in drawn]
        write_sheet(draft, ("id", "text", task), rows)
        record_release(db, "label sheet", path, (post.pseudonym for post in found.values()))
    parts = Counter(post.purpose for post in drawn)
    return Sampled(parts[MEASURE], parts[TRAIN])


class _Draw:
    """Takes posts in a given order, but no text twice and none that has a label."""

    def __init__(self, connection: Connection, source_ids: Collection[int], task: str) -> None:
        self.task = task
        self.drawn: list[SheetPost] = []
        self._connection = connection
        self._train_posts: Counter[int] = Counter()
        labelled = select(labels.c.post_id).where(labels.c.task == task)
        own = (
            select(posts.c.text_hash)
            .join_from(posts, authors)
            .where(authors.c.source_id.in_(source_ids))
        )
        self._texts = set(connection.scalars(own.where(posts.c.id.in_(labelled))))

    def take(self, ordered: Posts, count: int, purpose: str) -> None:
        wanted = len(self.drawn) + count
        with self._connection.execute(ordered.execution_options(yield_per=1000)) as rows:
            for post, author, text_hash in rows:
                if len(self.drawn) == wanted:
                    return
                if text_hash in self._texts or self._train_posts[author] == _TRAIN_POSTS_AN_AUTHOR:
                    continue
                self._texts.add(text_hash)
                self._train_posts[author] += purpose == TRAIN
                self.drawn.append(SheetPost(post, fingerprint(text_hash), purpose, self.task))


def _eligible(connection: Connection, source_ids: Collection[int], lang: str | None) -> Posts:
    present = (
        select(*posts.c["id", "author_id", "text_hash"])
        .join_from(posts, authors)
        .where(authors.c.source_id.in_(source_ids), ~authors.c.withdrawn, posts.c.words > 0)
        .where(POST_IS_SHOWN)
    )
    if lang == ALL_LANGUAGES:
        return present
    if lang:
        return present.where(POST_LANGUAGE.in_([lang]))
    language = POST_LANGUAGE.label("language")
    words = present.with_only_columns(language, func.sum(posts.c.words)).group_by(language)
    main = main_language(dict(connection.execute(words).all()))
    return present.where(POST_LANGUAGE.in_([main, UNDETERMINED]))


def _take_by_score(connection: Connection, draw: _Draw, eligible: Posts, count: int | None) -> None:
    """Half with the highest scores, as irony is rare; half where the model is least sure."""
    if not task_named(draw.task).scored_class:
        if count:
            raise CorpusError(f"No scores are stored for {draw.task}. Leave out --train.")
        return
    score = predictions.c.score
    scored = eligible.join_from(posts, predictions).where(predictions.c.task == draw.task)
    if count != 0 and not connection.execute(scored.limit(1)).first():
        way_out = "Run `profile predict MODEL` with an irony model first"
        if count:
            raise CorpusError(f"These posts have no irony scores. {way_out}, or pass --train 0.")
        logger.info("No irony scores are stored, so all rows are random. %s for more.", way_out)
        return
    count = DEFAULT_TRAIN if count is None else count
    draw.take(scored.order_by(score.desc(), posts.c.text_hash), count - count // 2, TRAIN)
    draw.take(scored.order_by(func.abs(score - 0.5), posts.c.text_hash), count // 2, TRAIN)


def _fetch(connection: Connection, post_ids: Sequence[int]) -> dict[int, Any]:
    query = select(posts.c.id, posts.c.text, authors.c.pseudonym).join_from(posts, authors)
    return {
        row.id: row
        for batch in batches(post_ids)
        for row in connection.execute(query.where(posts.c.id.in_(batch)))
    }
