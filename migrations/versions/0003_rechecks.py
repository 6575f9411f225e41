"""What a crawl needs to check its beliefs against the site.

The listings of an earlier crawl get no `began_at`, so the next crawl reads them all again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# An unfinished crawl starts again from its lists, since they lead to every listing.
_REOPEN_LISTS = """
    UPDATE frontier SET crawl_id = 0, state = CASE
        WHEN start = 0 AND kind IN ('index', 'member list') THEN 'waiting' ELSE state END
    WHERE kind IN ('index', 'section', 'member list')
    AND crawl_id = (SELECT max(id) FROM crawls)
    AND crawl_id IN (SELECT id FROM crawls WHERE finished_at IS NULL)
"""
# A thread with posts and no row had its title erased. An empty row keeps the title out.
_KEEP_TITLES_ERASED = """
    INSERT INTO threads (forum_id, platform_id)
    SELECT DISTINCT forum_id, thread_id FROM posts
    WHERE thread_id IS NOT NULL AND forum_id IN (SELECT forum_id FROM crawl_forums)
    AND NOT EXISTS (
        SELECT 1 FROM threads
        WHERE threads.forum_id = posts.forum_id AND threads.platform_id = posts.thread_id
    )
"""


def upgrade() -> None:
    _add_columns()
    _add_tables()
    in_a_thread = sa.text("thread_id IS NOT NULL")
    op.create_index(
        "ix_posts_thread",
        "posts",
        ["forum_id", "thread_id"],
        sqlite_where=in_a_thread,
        postgresql_where=in_a_thread,
    )
    op.execute(_REOPEN_LISTS)
    op.execute(_KEEP_TITLES_ERASED)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _add_columns() -> None:
    op.add_column("crawl_forums", sa.Column("board_id", sa.BigInteger()))
    op.add_column("crawl_forums", sa.Column("former_addresses", sa.JSON()))
    op.add_column("crawl_forums", sa.Column("stated_posts", sa.BigInteger()))
    op.add_column("crawl_forums", sa.Column("why_threads", sa.Text()))
    op.add_column("crawl_forums", _flag("distrusted"))
    op.add_column("crawl_forums", sa.Column("compared_words", sa.Integer()))
    op.add_column("crawl_forums", sa.Column("checked_at", sa.DateTime()))
    op.add_column("frontier", sa.Column("extent", sa.Integer()))
    op.add_column("frontier", sa.Column("marks", sa.JSON()))
    op.add_column("frontier", sa.Column("met", sa.Integer()))
    op.add_column("frontier", sa.Column("listed_in", sa.Integer()))
    op.add_column("frontier", sa.Column("began_at", sa.DateTime()))
    op.add_column("frontier", sa.Column("gap", sa.Integer()))
    op.add_column("frontier", _flag("settled"))


def _add_tables() -> None:
    op.create_table(
        "missing_posts",
        sa.Column("post_id", sa.Integer(), nullable=False),
        sa.Column("missed_at", sa.DateTime(), nullable=False),
        _flag("confirmed"),
        sa.ForeignKeyConstraint(
            ["post_id"], ["posts.id"], name=op.f("fk_missing_posts_post_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("post_id", name=op.f("pk_missing_posts")),
    )
    op.create_table(
        "unconfirmed_posts",
        sa.Column("post_id", sa.Integer(), nullable=False),
        sa.Column("listing", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["post_id"], ["posts.id"], name=op.f("fk_unconfirmed_posts_post_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("post_id", "listing", name=op.f("pk_unconfirmed_posts")),
    )
    op.create_index(op.f("ix_unconfirmed_posts_listing"), "unconfirmed_posts", ["listing"])
    op.create_table(
        "thread_authors",
        sa.Column("pseudonym", sa.Text(), nullable=False),
        sa.Column("thread", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("pseudonym", "thread", name=op.f("pk_thread_authors")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "erased_titles",
        sa.Column("thread", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("thread", name=op.f("pk_erased_titles")),
    )
