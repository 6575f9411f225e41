"""The `corpus` program. Commands import their work when run, so that `--help` is instant."""

import click

from .importing import import_, init
from .shell import Program


@click.group(
    cls=Program,
    commands=[
        init,
        import_,
    ],
)
@click.version_option(package_name="forumcorpus")
def main() -> None:
    """Fill, inspect and export an author-profiling corpus.

    \b
    Example:
      corpus tag-topics && corpus export --split out-domain
    """
