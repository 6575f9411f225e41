"""The figures as one web page that needs no network and holds nobody's text."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..database import Database
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..output.staging import staged
from . import summary
from .counting import corpus_stats

_SIGNATURE = b'<meta name="generator" content="forumcorpus">'


def write_report(
    db: Database,
    path: Path,
    sources: Sequence[str] = (),
    age_classes: str | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write the report. An earlier report at `path` is replaced; any other file is not."""
    if path.is_dir():
        raise CorpusError(f"{path} is a folder. Name a file, such as --out report.html.")
    with db.read() as connection:
        chosen = list(choose_sources(connection, sources))
    stats = corpus_stats(db, chosen, age_classes)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": "{:.1%}".format}
    cells = (count.authors for row in stats.by_topic_and_age.values() for count in row.values())
    template = environment.get_template("report.html")
    page = template.render(stats=stats, summary=summary, fullest=max(cells, default=1))
    with staged(path, overwrite=overwrite or _is_report(path)) as draft:
        draft.write_text(page, encoding="utf-8")


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _SIGNATURE in file.read(1000)
