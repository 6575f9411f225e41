"""CoNLL-U: a document is a `newdoc`, and a post a `newpar`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ...readers.files import read_lines
from ...selection import Document
from ...text.parsing import Token
from .base import Content, Format, WrittenPost, create
from .tokens import described, sentence_text, tokenised

_RESERVED = ("newdoc", "newpar", "sent_id")
_UD_RELATION = re.compile(
    "(?:acl|advcl|advmod|amod|appos|aux|case|cc|ccomp|clf|compound|conj|cop|csubj|dep|det|discourse"
    "|dislocated|expl|fixed|flat|goeswith|iobj|list|mark|nmod|nsubj|nummod|obj|obl|orphan|parataxis"
    "|punct|reparandum|root|vocative|xcomp)(?::.*)?"
)


def _write(path: Path, documents: Iterable[Document], content: Content) -> None:
    with create(path) as file:
        for name, document, posts in tokenised(documents, annotate=content.annotate):
            if not any(posts):
                continue  # The format has no place for a document without a sentence.
            about = {"newdoc id": name}
            for key, value in described(document, content.labels).items():
                about[f"label_{key}" if key in _RESERVED else key] = value
            file.writelines(f"# {key} = {value}\n" for key, value in about.items() if value)
            for post_number, post in enumerate(filter(None, posts), 1):
                file.write("# newpar\n")
                for number, sentence in enumerate(post, 1):
                    file.write(f"# sent_id = {name}-{post_number}-{number}\n")
                    file.write(f"# text = {sentence_text(sentence)}\n")
                    file.writelines(_line(place, token) for place, token in enumerate(sentence, 1))
                    file.write("\n")


def _line(place: int, token: Token) -> str:
    head = str(place + token.head if token.head else 0) if token.dependency else ""
    columns = (
        str(place),
        token.form,
        token.lemma,
        token.pos,
        token.tag,
        "|".join(sorted(token.morphology.split("|"), key=str.lower)),
        head,
        _relation(token.dependency.lower()),
        "",
        "" if token.space_after else "SpaceAfter=No",
    )
    return "\t".join(column or "_" for column in columns) + "\n"


def _relation(name: str) -> str:
    """One that is not UD's, such as the English model's `prep`, becomes a subtype of `dep`."""
    return f"dep:{name}" if name and not _UD_RELATION.fullmatch(name) else name


def _read(path: Path) -> Iterator[WrittenPost]:
    about: dict[str, str] = {}
    sentences: list[str] = []
    for line in chain(read_lines(path), ["# newpar"]):
        key, _, value = line.rstrip("\n").partition(" = ")
        if key in ("# newdoc id", "# newpar") and sentences:
            yield WrittenPost(about.get("# author", ""), about.get("# topic"), " ".join(sentences))
            sentences = []
        if key == "# newdoc id":
            about = {}
        elif key == "# text":
            sentences.append(value)
        elif key.startswith("#"):
            about[key] = value


CONLLU = Format("{side}.conllu", _write, _read)
