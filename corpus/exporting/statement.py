"""An export's data statement, which is also its Hugging Face card."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..masking import PLACEHOLDERS
from ..tasks import Kind, task_named
from ..topics.decisions import DOUBTFUL_BELOW
from .manifest import STATEMENT, Manifest
from .writers import FORMATS
from .writers.vertical import attribute_names

_MARKDOWN = re.compile(r"[\\`*\[\]|]")


def write_statement(folder: Path, manifest: Manifest) -> None:
    environment = Environment(
        loader=PackageLoader("corpus.exporting", "writers"),
        undefined=StrictUndefined,
        autoescape=True,  # Markdown renders HTML, and imported topics are anyone's text.
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["plain"] = _plain
    counts, task = manifest.counts.values(), manifest.options["task"]
    has_classes = task and task_named(task).kind is not Kind.NUMBER
    statement = environment.get_template("statement.md.jinja").render(
        vars(manifest),
        place=FORMATS[manifest.format].place,
        placeholders=PLACEHOLDERS,
        attributes=attribute_names(manifest.labels),
        doubtful_below=DOUBTFUL_BELOW,
        classes=sorted({label for count in counts for label in count["labels"] if has_classes}),
        languages=sorted({lang for count in counts for lang in count["languages"]}),
    )
    (folder / STATEMENT).write_text(statement, encoding="utf-8", newline="\n")


def _plain(value: object) -> str:
    """Text that stays text within a line or a table cell of Markdown."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))
