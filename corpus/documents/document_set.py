"""The documents of one selection."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple, Self

from sqlalchemy import Connection, select

from ..database import Database
from ..database.schema import predictions
from ..errors import CorpusError
from ..masking import Masker
from ..selection import ALL_LANGUAGES, Document, Selection
from ..tasks import IRONY
from ..text.language import UNDETERMINED, main_language
from .candidates import Candidates, take_candidates
from .drawing import draw
from .duplicates import Numbers
from .groups import age_range
from .scope import Mode, Scope
from .settling import SettledTask
from .spool import MaskedPost, PostSpool

logger = logging.getLogger(__name__)


class _Drawn(NamedTuple):
    """A document whose text is still in the spool."""

    origin: Candidates
    numbers: Numbers
    extra: bool


class DocumentSet:
    """Draws the documents once and yields them as often as asked. Use it in a `with` block.

    `test_sources` are the published test sets of `Mode.GIVEN_SIDES`. `settled` is the
    selection's `settle_task`, from a caller who needed the task first.
    """

    def __init__(
        self,
        db: Database,
        selection: Selection,
        mode: Mode = Mode.SPLIT,
        test_sources: Collection[str] = (),
        settled: SettledTask | None = None,
    ) -> None:
        self._db = db
        masker = Masker(db, keep_stated_ages=selection.keep_stated_ages)
        keep_all = selection.keep_duplicates and mode in (Mode.UNSPLIT, Mode.WHOLE)
        with db.read() as connection:
            self.scope = Scope(connection, selection, mode, test_sources, settled)
            candidates = take_candidates(self.scope)
            self._spool = PostSpool(masker, find_duplicates=not keep_all)
            drawn = draw(connection, candidates, self.scope, self._spool)
        self._drawn = list(self._arrange(zip(candidates, drawn, strict=True)))
        self._report()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._drawn)

    def count_posts(self) -> int:
        return sum(len(drawn.numbers) for drawn in self._drawn)

    def outline(self) -> list[Document]:
        """Each document without its text: enough to split them."""
        if self.scope.per_post:
            return [self._document(d, [self._spool.get(d.numbers[0])]) for d in self._drawn]
        return [
            Document(
                posts=(),
                author=origin.author.pseudonym,
                source=origin.author.source,
                label=origin.label,
                topic=origin.topic,
                extra=extra,
            )
            for origin, _, extra in self._drawn
        ]

    def documents(
        self, indexes: Iterable[int] | None = None, *, unit: str = "author"
    ) -> Iterator[Document]:
        """All the documents, or those at `indexes`; with `unit="post"`, their posts one by one."""
        by_post = unit == "post" or self.scope.per_post
        with self._db.read() as connection:
            scored = connection.scalar(select(predictions.c.id).limit(1)) is not None
            # An author's documents come one after another.
            scores_of = lru_cache(maxsize=1)(partial(_read_scores, connection))
            for index in range(len(self)) if indexes is None else indexes:
                drawn = self._drawn[index]
                scores = scores_of(drawn.origin.author.id) if scored else {}
                posts = map(self._spool.get, drawn.numbers.tolist())
                if by_post:
                    yield from (self._document(drawn, [p], scores.get(p.id)) for p in posts)
                else:
                    yield self._document(drawn, list(posts), scores.get(None), merged=True)

    def _arrange(self, drawn: Iterable[tuple[Candidates, list[Numbers]]]) -> Iterator[_Drawn]:
        """An author's first document is their main one. Without it they give none."""
        for _, group in groupby(drawn, lambda pair: pair[0].author.id):
            own = list(group)
            main, main_documents = own[0]
            if not main_documents:
                self.scope.left_out["duplicate_text"] += 1
            elif self.scope.per_post:
                yield from (_Drawn(main, post, False) for post in main_documents[0].reshape(-1, 1))
            else:
                each = ((origin, numbers) for origin, documents in own for numbers in documents)
                yield from (_Drawn(*document, extra=n > 0) for n, document in enumerate(each))

    def _document(
        self,
        drawn: _Drawn,
        posts: Sequence[MaskedPost],
        score: tuple[float, str] | None = None,
        *,
        merged: bool = False,
    ) -> Document:
        scope, author, first = self.scope, drawn.origin.author, posts[0]
        ages = sorted((post.age_min, post.age_max) for post in posts if post.age_min is not None)
        age = age_range(*ages[len(ages) // 2]) if ages else None
        post_id, words = None if merged else first.id, [post.words for post in posts]
        label, topic = drawn.origin.label, drawn.origin.topic
        if not scope.per_author:
            label, topic = scope.label(author, age, first.topic, post_id), first.topic
        languages = [post.lang or author.lang or UNDETERMINED for post in posts]
        return Document(
            posts=tuple(post.text for post in posts),
            author=author.pseudonym,
            label=label,
            age=age,
            age_span=age and age_range(ages[0][0], max(high for _, high in ages)),
            age_class=scope.class_of(age),
            gender=author.gender,
            topic=topic,
            lang=main_language(Counter(languages)) if merged else languages[0],
            year=None if merged else first.year,
            labels=scope.labels.about(author.id, post_id),
            predicted_irony=score,
            source=author.source,
            words=sum(words),
            shortest_post=min(words),
            post_ids=tuple(post.id for post in posts),
            purpose=scope.labels.purposes.get((scope.task.name if scope.task else "", post_id)),
            extra=drawn.extra,
        )

    def _report(self) -> None:
        scope, task = self.scope, self.scope.task
        reasons = {
            "other_language": f"write in another language than {scope.lang} (--lang)",
            "no_label": f"have no {task and task.name} label"
            + (" in a class (--age-classes)" if task and task.by_age_class else ""),
            "too_few_words": f"have under {scope.min_words} words (--min-words)",
            "duplicate_text": "have too little left without duplicates (--keep-duplicates)",
        }
        left_out = "; ".join(f"{n:,} {reasons[why]}" for why, n in sorted(scope.left_out.items()))
        if not self._drawn:
            self._spool.close()
            raise CorpusError(f"No author gives a document: {left_out or 'all have withdrawn'}.")
        logger.info(
            "%s authors from %s%s.%s%s",
            f"{len({drawn.origin.author.id for drawn in self._drawn}):,}",
            ", ".join(scope.sources),
            "" if scope.lang == ALL_LANGUAGES else f", language {scope.lang}",
            f" Left out: {left_out}." if left_out else "",
            " The label is a post's, so each post is a document." if scope.per_post else "",
        )


def _read_scores(connection: Connection, author_id: int) -> dict[int | None, tuple[float, str]]:
    """An author's stored irony scores by post id, and their aggregate under None."""
    own = (predictions.c.author_id == author_id) & (predictions.c.task == IRONY.name)
    found = connection.execute(select(predictions).where(own).order_by(predictions.c.id))
    return {row.post_id: (row.score, row.model) for row in found}
