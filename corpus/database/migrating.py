"""Telling a corpus from another program's database, and bringing its tables up to date."""

from sqlalchemy import Connection, inspect, text

from ..errors import CorpusError

# Every release has these. Alembic's table alone proves nothing: many programs have one.
_OUR_TABLES = {"alembic_version", "settings", "authors", "posts", "forgotten"}


def stored_revision(connection: Connection, name: str) -> str | None:
    """The last migration that the database called `name` has had; None if it is empty."""
    tables = set(inspect(connection).get_table_names())
    if not tables:
        return None
    if not tables >= _OUR_TABLES:
        raise CorpusError(
            f"{name} holds another program's tables. Name a corpus, or a new or empty database, "
            "with --db or CORPUS_DB."
        )
    return str(connection.scalar(text("SELECT version_num FROM alembic_version")))


def require_utf8(connection: Connection, name: str) -> None:
    """Fail unless this PostgreSQL database can hold any text."""
    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise CorpusError(
            f"{name} has the encoding {encoding}, and posts need UTF8. Make a database with "
            "`createdb --encoding UTF8 --locale C --template template0 NAME`, and name it in --db."
        )


def migrate(connection: Connection, name: str) -> None:
    """Apply the missing migrations, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "corpus.migrations:.")
    known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
    if (revision := stored_revision(connection, name)) and revision not in known:
        raise CorpusError(
            f"{name} was made by a newer release of forumcorpus (schema {revision}; this one "
            f"knows up to {max(known)}). Upgrade forumcorpus to open it."
        )
    command.upgrade(config, "head")
