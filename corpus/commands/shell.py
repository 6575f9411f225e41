"""What the `corpus` and `profile` programs share: error handling, logging and output."""

import errno
import gc
import io
import logging
import os
import sys
from typing import Any

import click

from ..errors import CorpusError

INTERRUPTED = 130
# By SQLSTATE.
_POSTGRES_WAYS_OUT = {
    "22P05": "Move the corpus to a database in UTF8, with pg_dump and `createdb --encoding UTF8`.",
    "25006": "This command must write, so connect to the server that can.",
    "42501": "Connect as the role that owns the tables.",
}


class Program(click.Group):
    """A command group that reports faults outside the code as a message, not a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        collect_garbage_rarely()
        _log_to_stderr()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # Not every console has every character.
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Interrupted. The data is whole; run the command again to finish.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects.
        except Exception as error:
            if message := explain(error):
                raise click.ClickException(message) from None
            raise


def explain(error: BaseException) -> str | None:
    """The cause and the way out, or None for a fault of the program itself."""
    from sqlalchemy.exc import DatabaseError, IntegrityError, ProgrammingError

    from ..database import cause

    if isinstance(error, CorpusError):
        return str(error)
    if isinstance(error, OSError):
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        problem = os.strerror(error.errno) if error.errno else str(error)
        place = f"{error.filename}: " if error.filename else ""
        way_out = "Free some space and run it again" if full else "Check the path and its rights"
        return f"{place}{problem}. {way_out}."
    if isinstance(error, DatabaseError) and (
        remedy := _POSTGRES_WAYS_OUT.get(getattr(error.orig, "sqlstate", ""))
    ):
        return f"The database refused: {cause(error)}. Unfinished changes were undone. {remedy}"
    if isinstance(error, DatabaseError) and not isinstance(
        error, IntegrityError | ProgrammingError
    ):
        return (
            f"The database failed: {cause(error)}. Unfinished changes were undone. "
            "Check the disk space and the server, then run the command again."
        )
    return None


def collect_garbage_rarely() -> None:
    """At Python's default, a tenth of a fast crawl or import goes on collections."""
    gc.set_threshold(20_000)


def echo_json(value: object) -> None:
    import json

    click.echo(json.dumps(value, ensure_ascii=False, indent=2).encode())


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _log_to_stderr() -> None:
    for package in ("corpus", "author_profiling"):
        logger = logging.getLogger(package)
        logger.handlers = [_Stderr()]
        logger.setLevel(logging.INFO)
        logger.propagate = False
