"""The `profile` program. Commands import their work when run, so that `--help` is instant."""

import click

from corpus.commands.shell import Program

from .evaluate import evaluate
from .explain import explain
from .predict import predict
from .train import train


@click.group(cls=Program, commands=[evaluate, explain, predict, train])
@click.version_option(package_name="forumcorpus")
def main() -> None:
    """Evaluate, train and use models of age, gender, topic and irony.

    \b
    Example:
      profile eval && profile train --out age.model
    """
