"""An export's data statement, which is also its Hugging Face card."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..masking import PLACEHOLDERS
from .manifest import STATEMENT, Manifest
from .writers import FORMATS


def write_statement(folder: Path, manifest: Manifest) -> None:
    environment = Environment(
        loader=PackageLoader("corpus.exporting", "writers"),
        undefined=StrictUndefined,
        autoescape=True,  # Markdown renders HTML, and imported topics are anyone's text.
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    counts = manifest.counts.values()
    statement = environment.get_template("statement.md.jinja").render(
        vars(manifest),
        place=FORMATS[manifest.format].place,
        placeholders=PLACEHOLDERS,
        labels=sorted({label for count in counts for label in count["labels"]}),
        languages=sorted({lang for count in counts for lang in count["languages"]}),
    )
    (folder / STATEMENT).write_text(statement, encoding="utf-8", newline="\n")
