"""The `corpus` program. Commands import their work when run, so that `--help` is instant."""

import click

from .exporting import check, export
from .forgetting import forget
from .importing import import_, init
from .labelling import label
from .queries import concordance, freq, keywords
from .shell import Program
from .stats import report, stats
from .topics import tag_topics


@click.group(
    cls=Program,
    commands=[
        init,
        import_,
        stats,
        report,
        keywords,
        freq,
        concordance,
        tag_topics,
        label,
        export,
        check,
        forget,
    ],
)
@click.version_option(package_name="forumcorpus")
def main() -> None:
    """Fill, inspect, query and export an author-profiling corpus.

    \b
    Example:
      corpus tag-topics && corpus export --split out-domain
    """
