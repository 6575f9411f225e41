"""The figures as one web page that needs no network and quotes nobody."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..database import Database
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..output.staging import refuse_loss, staged
from ..queries import Keywords, display, keywords
from . import summary
from .audit import AUDITED_POSTS
from .breakdowns import by_year
from .counting import corpus_stats

_SIGNATURE = b'<meta name="generator" content="forumcorpus">'
_KEYWORDS_A_SIDE = 10


def write_report(
    db: Database,
    path: Path,
    sources: Sequence[str] = (),
    age_classes: str | None = None,
    *,
    overwrite: bool = False,
    with_keywords: bool = True,
    audit_posts: int = AUDITED_POSTS,
) -> None:
    """Write the report. An earlier report at `path` is replaced; any other file is not."""
    if path.is_dir():
        raise CorpusError(f"{path} is a folder. Name a file, such as --out report.html.")
    overwrite = overwrite or _is_report(path)
    refuse_loss(path, overwrite=overwrite)
    with db.read() as connection:
        chosen = choose_sources(connection, sources)
        years = by_year(connection, chosen.values())
    stats = corpus_stats(db, list(chosen), age_classes, audit_posts=audit_posts)
    comparable = stats.authors and len(set(stats.age_classes) & stats.by_age.keys()) > 1
    found = _age_keywords(db, sources, age_classes) if with_keywords and comparable else None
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
    page = template.render(
        stats=stats,
        summary=summary,
        fullest=max(cells, default=0) or 1,
        years=years,
        keywords=found,
        display=display,
    )
    with staged(path, overwrite=overwrite) as draft:
        draft.write_text(page, encoding="utf-8")


def _age_keywords(db: Database, sources: Sequence[str], age_classes: str | None) -> Keywords | str:
    """The keywords, or why there can be none."""
    try:
        return keywords(db, top=_KEYWORDS_A_SIDE, sources=sources, age_classes=age_classes)
    except CorpusError as error:
        return str(error)


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _SIGNATURE in file.read(1000)
