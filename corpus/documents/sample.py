"""The documents of one selection."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Self

from sqlalchemy import Connection, select

from ..ages import AgeRange
from ..database import Database
from ..database.schema import predictions
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..masking import Masker
from ..selection import ALL_LANGUAGES, IRONIC, NOT_IRONIC, Document, Selection
from ..text.language import UNDETERMINED
from .cells import read_cells
from .defaults import require_labels, resolve
from .drawing import draw
from .duplicates import Numbers
from .irony import read_irony_labels
from .scope import Offer, Scope
from .shelf import Shelf, StoredPost

logger = logging.getLogger(__name__)


class _Entry(NamedTuple):
    offer: Offer
    numbers: Numbers  # its posts on the shelf


class Sample:
    """Draws the documents once and yields them as often as asked. Use it in a `with` block.

    `whole` takes posts whatever their label. `test_sources` are published test sets, which
    stay as they are. `split` is false when no duplicate could leak, so that all may be kept.
    """

    def __init__(
        self,
        db: Database,
        selection: Selection,
        *,
        whole: bool = False,
        test_sources: Collection[str] = (),
        split: bool = True,
    ) -> None:
        self._db = db
        self.selection = selection = resolve(db, selection)
        self.left_out: Counter[str] = Counter()
        keep_all = selection.keep_duplicates and (whole or not split)
        masker = Masker(db, keep_stated_ages=selection.keep_stated_ages)
        self._shelf = Shelf(masker, signed=not keep_all)
        with db.read() as connection:
            self.sources = choose_sources(connection, selection.sources)
            if selection.task and not whole:
                require_labels(connection, self.sources.values(), selection.task)
            offers = self._offers(connection, selection, whole, bool(test_sources))
            drawn = draw(
                connection,
                offers,
                self.scope,
                self._shelf,
                keep_own_repeats=selection.keep_duplicates,
                test_sources=test_sources,
            )
        self._entries = [e for pair in zip(offers, drawn, strict=True) for e in self._cut(*pair)]
        self._report()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._shelf.close()

    def __len__(self) -> int:
        return len(self._entries)

    def outline(self) -> list[Document]:
        """Each document's author, label and topic, without its text: enough to split them."""
        return [
            Document(posts=(), author=offer.writer.pseudonym, label=label, topic=topic)
            for offer, numbers in self._entries
            for label, topic in [self._label_and_topic(offer, self._shelf.get(numbers[0]))]
        ]

    def documents(
        self, indexes: Iterable[int] | None = None, *, unit: str = "author"
    ) -> Iterator[Document]:
        """All the documents, or those at `indexes`; with `unit="post"`, their posts one by one."""
        with self._db.read() as connection:
            scored = connection.scalar(select(predictions.c.id).limit(1)) is not None
            # Where posts are labelled, an author's documents come one after another.
            scores_of = lru_cache(maxsize=1)(partial(_read_scores, connection))
            for index in range(len(self)) if indexes is None else indexes:
                offer, numbers = self._entries[index]
                scores = scores_of(offer.writer.id) if scored else {}
                posts = map(self._shelf.get, numbers.tolist())
                if unit == "post" or self.scope.labels_posts:
                    yield from (self._document(offer, [p], p, scores.get(p.id)) for p in posts)
                else:
                    yield self._document(offer, list(posts), None, scores.get(None))

    def _offers(
        self, connection: Connection, selection: Selection, whole: bool, all_text: bool
    ) -> list[Offer]:
        cells = read_cells(connection, self.sources.values(), selection.seed)
        irony = read_irony_labels(connection, self.sources.values())
        self.scope = Scope(selection, cells, irony, whole=whole, all_text=all_text)
        offers = [self.scope.offer(writer, own) for writer, own in cells.items()]
        self.left_out.update(offer for offer in offers if isinstance(offer, str))
        return sorted((o for o in offers if isinstance(o, Offer)), key=lambda o: (o.rank, o.writer))

    def _cut(self, offer: Offer, numbers: Numbers) -> list[_Entry]:
        if (
            not len(numbers)
            or sum(map(self._shelf.words.__getitem__, numbers)) < self.scope.min_words
        ):
            self.left_out["duplicate_text"] += 1
            return []
        parts = numbers.reshape(-1, 1) if self.scope.labels_posts else [numbers]
        return [_Entry(offer, part) for part in parts]

    def _label_and_topic(self, offer: Offer, post: StoredPost) -> tuple[str | None, str | None]:
        """For a document that holds `post`."""
        scope = self.scope
        topic = post.topic if scope.whole or scope.labels_posts else offer.topic
        verdict = scope.irony.of_post.get(post.id) if scope.labels_posts else None
        verdict = verdict or scope.irony.of_author.get(offer.writer.id)
        age_class = scope.class_of(_age([post])) if scope.whole else offer.age_class
        labels = {
            "age": age_class and str(age_class),
            "gender": offer.writer.gender,
            "topic": topic,
            "irony": verdict and (IRONIC if verdict.ironic else NOT_IRONIC),
        }
        return labels.get(scope.task or "") or None, topic

    def _document(
        self,
        offer: Offer,
        posts: Sequence[StoredPost],
        single: StoredPost | None,
        score: tuple[float, str] | None,
    ) -> Document:
        writer, irony, age = offer.writer, self.scope.irony, _age(posts)
        label, topic = self._label_and_topic(offer, posts[0])
        age_class = (
            self.scope.class_of(age) if single else offer.age_class or self.scope.class_of(age)
        )
        verdict = (single and irony.of_post.get(single.id)) or irony.of_author.get(writer.id)
        languages = [post.lang or writer.lang or UNDETERMINED for post in posts]
        return Document(
            posts=tuple(post.text for post in posts),
            author=writer.pseudonym,
            label=label,
            age=age,
            age_class=str(age_class) if age_class else None,
            gender=writer.gender,
            topic=topic,
            lang=max(sorted(set(languages)), key=languages.count),
            year=single.year if single else None,
            irony=verdict.ironic if verdict else None,
            predicted_irony=score,
            source=writer.source,
            words=sum(post.words for post in posts),
            post_ids=tuple(post.id for post in posts),
            purpose=verdict.purpose if verdict else None,
        )

    def _report(self) -> None:
        scope = self.scope
        reasons = {
            "other_language": f"write in another language than {scope.lang} (--lang)",
            "no_label": f"have no {scope.task} label"
            + (" in a class (--age-classes)" if scope.task == "age" else ""),
            "too_few_words": f"have under {scope.min_words} words (--min-words)",
            "duplicate_text": "have too little left without duplicates (--keep-duplicates)",
        }
        left_out = "; ".join(f"{n:,} {reasons[why]}" for why, n in sorted(self.left_out.items()))
        if not self._entries:
            self._shelf.close()
            raise CorpusError(f"No author gives a document: {left_out or 'all have withdrawn'}.")
        logger.info(
            "%s authors from %s%s.%s",
            f"{len({entry.offer.writer.id for entry in self._entries}):,}",
            ", ".join(self.sources),
            "" if scope.lang == ALL_LANGUAGES else f", language {scope.lang}",
            f" Left out: {left_out}." if left_out else "",
        )


def _age(posts: Sequence[StoredPost]) -> AgeRange | None:
    """The age at the middle post, by age."""
    ages = sorted((post.age_min, post.age_max) for post in posts if post.age_min is not None)
    return AgeRange(*ages[len(ages) // 2]) if ages else None


def _read_scores(connection: Connection, author_id: int) -> dict[int | None, tuple[float, str]]:
    """An author's stored irony scores by post id, and their aggregate under None."""
    own = (predictions.c.author_id == author_id) & (predictions.c.task == "irony")
    found = connection.execute(select(predictions).where(own).order_by(predictions.c.id))
    return {row.post_id: (row.score, row.model) for row in found}
