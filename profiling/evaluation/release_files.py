"""The documents of a downloaded export, exactly as its publisher had them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from corpus.ages import AgeRange, age_classes, class_of
from corpus.errors import CorpusError
from corpus.exporting.manifest import Manifest, checksum
from corpus.exporting.writers import FORMATS
from corpus.readers import read_records
from corpus.selection import Document
from corpus.splits.outline import rebuild
from corpus.tasks import Facts, Kind, Task, task_named
from corpus.text import count_words

_TOKENS_ONLY = ("conllu", "vertical")


def read_side(folder: Path, manifest: Manifest, side: str, task: Task) -> list[Document]:
    """The documents that have a label for `task`, in their written order."""
    if manifest.format in _TOKENS_ONLY or manifest.format not in FORMATS:
        raise CorpusError(
            f"Documents cannot be read back from the format {manifest.format}. Ask the publisher "
            "for the same export as jsonl, csv, huggingface, pan or tag-it."
        )
    form = FORMATS[manifest.format]
    place = form.place.format(side=side)
    _check_files(folder, manifest, place)
    posts = [(post.author, post.text) for post in form.read(folder / place)]
    try:
        if manifest.outline:
            documents = list(rebuild(manifest.outline[side], posts))
        else:
            documents = list(_without_outline(folder / place, manifest, posts))
        rows = (d for d in documents for _ in (d.posts if manifest.unit == "post" else [d]))
        labels = Counter(row.label or "none" for row in rows)
        fits = labels == manifest.counts[side]["labels"]
    except (ValueError, KeyError, TypeError):
        fits = False
    if not fits:
        raise CorpusError(
            f"{folder / place} does not fit its manifest. Download both again, or ask the "
            "publisher for a new export."
        )
    if task.name == manifest.options["task"]:
        if task.kind is Kind.NUMBER:
            return [replace(d, age=AgeRange.parse(str(d.label))) for d in documents]
        return documents
    relabelled = (
        replace(d, label=task.label(Facts(None, d.age_class, d.gender, d.topic, {})))
        for d in documents
    )
    if not (labelled := [document for document in relabelled if document.label]):
        raise CorpusError(
            f"This release was made for --task {manifest.options['task']}, and its sides have no "
            f"{task.name} labels. Leave out --task, or import it and leave out --splits-from."
        )
    return labelled


def _without_outline(
    place: Path, manifest: Manifest, posts: Sequence[tuple[str, str]]
) -> Iterator[Document]:
    """The first release's manifests have no outline, and its files held every label."""
    task, records = task_named(manifest.options["task"]), list(read_records(place, markup="none"))
    classes = age_classes(manifest.options["age_classes"] or None, ())
    by_author = {record.author: record for record in records}
    per_post = any(
        r.labels.get(task.name) != by_author[r.author].labels.get(task.name) for r in records
    )
    if per_post:
        groups = [(r, [text]) for r, (_, text) in zip(records, posts, strict=True)]
    else:
        by_name = groupby(posts, lambda post: post[0])
        groups = [(by_author[name], [text for _, text in own]) for name, own in by_name]
    lang = Counter(manifest.counts["train"]["languages"]).most_common(1)[0][0]
    for record, texts in groups:
        age_class = str(class_of(record.age, classes) or "") or None
        labels = {**record.author_labels, **record.labels}
        yield Document(
            posts=tuple(texts),
            author=str(record.author),
            label=task.label(Facts(record.age, age_class, record.gender, record.topic, labels)),
            age_class=age_class,
            gender=record.gender,
            topic=record.topic,
            lang=lang,
            words=sum(map(count_words, texts)),
        )


def _check_files(folder: Path, manifest: Manifest, place: str) -> None:
    for name, expected in manifest.checksums.items():
        if name != place and not name.startswith(f"{place}/"):
            continue
        if not (folder / name).is_file():
            raise CorpusError(
                f"{folder / name} is missing. The manifest is another database's, so the "
                "release's files must lie beside it. Download the whole release."
            )
        if checksum(folder / name) != expected:
            raise CorpusError(
                f"{folder / name} has changed since it was published, so it would not give the "
                "publisher's scores. Download it again, and do not save it from an editor."
            )
