"""A setting that changes whenever the corpus does, so that an index knows that it is current.

Triggers see every writer, a user's own SQL included. On SQLite, a later migration that rebuilds
one of these tables loses its triggers, and must make them again.
"""

import secrets

from alembic import op

revision = "0005"
down_revision = "0004"

_TABLES = ("sources", "forums", "authors", "posts", "missing_posts", "labels", "nicknames")
_RENEW = "UPDATE settings SET value = {} WHERE name = 'content_version'"
# The same throughout a transaction, so that the row is written once however much is imported.
_TRANSACTION = "txid_current() || ' ' || extract(epoch FROM transaction_timestamp())"


def upgrade() -> None:
    op.execute(f"INSERT INTO settings VALUES ('content_version', '{secrets.token_hex(8)}')")
    if op.get_bind().dialect.name == "sqlite":
        _sqlite()
    else:
        _postgres()


def _sqlite() -> None:
    for table in _TABLES:
        for event in ("insert", "update", "delete"):
            columns = " OF source_id, topic" if (table, event) == ("forums", "update") else ""
            op.execute(
                f"CREATE TRIGGER {table}_{event} AFTER {event}{columns} ON {table} "
                f"BEGIN {_RENEW.format('random()')}; END"
            )


def _postgres() -> None:
    op.execute(
        "CREATE FUNCTION renew_content_version() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"{_RENEW.format(_TRANSACTION)} AND value <> {_TRANSACTION}; RETURN NULL; END $$"
    )
    for table in _TABLES:
        columns = " OF source_id, topic" if table == "forums" else ""
        op.execute(
            f"CREATE TRIGGER {table}_change AFTER INSERT OR UPDATE{columns} OR DELETE OR TRUNCATE "
            f"ON {table} FOR EACH STATEMENT EXECUTE FUNCTION renew_content_version()"
        )
