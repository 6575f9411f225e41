"""The state of a crawl."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "crawls",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_crawls")),
    )
    op.create_table(
        "profiles",
        sa.Column("pseudonym", sa.Text(), nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=False),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("pseudonym", name=op.f("pk_profiles")),
    )
    op.create_table(
        "crawl_forums",
        sa.Column("forum_id", sa.Integer(), nullable=False),
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("network", sa.Text(), nullable=True),
        sa.Column("route", sa.Text(), nullable=False),
        sa.Column("ended", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["crawl_id"], ["crawls.id"], name=op.f("fk_crawl_forums_crawl_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["forum_id"], ["forums.id"], name=op.f("fk_crawl_forums_forum_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("forum_id", name=op.f("pk_crawl_forums")),
    )
    op.create_table(
        "frontier",
        sa.Column("listing", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("start", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("forum_id", sa.Integer(), nullable=True),
        sa.Column("crawl_id", sa.Integer(), nullable=False),
        sa.Column("item", sa.BigInteger(), nullable=True),
        sa.Column("pseudonym", sa.Text(), nullable=True),
        sa.Column("size", sa.Integer(), nullable=True),
        sa.Column("step", sa.Integer(), nullable=True),
        sa.Column("promised", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("stage", sa.SmallInteger(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("lot", sa.Integer(), nullable=True),
        sa.Column("attempts", sa.SmallInteger(), nullable=False),
        sa.Column("tries_left", sa.SmallInteger(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("fingerprint", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["forum_id"], ["forums.id"], name=op.f("fk_frontier_forum_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("listing", "start", name=op.f("pk_frontier")),
    )
    op.create_index("ix_frontier_fingerprint", "frontier", ["listing", "fingerprint"], unique=False)
    op.create_index("ix_frontier_forum", "frontier", ["forum_id", "state"], unique=False)
    op.create_index(
        "ix_frontier_order", "frontier", ["state", "stage", "depth", "lot"], unique=False
    )
    op.create_index(op.f("ix_frontier_pseudonym"), "frontier", ["pseudonym"], unique=False)
    op.create_table(
        "seen_posts",
        sa.Column("digest", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["author_id"], ["authors.id"], name=op.f("fk_seen_posts_author_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_seen_posts")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_seen_posts_author_id"), "seen_posts", ["author_id"], unique=False)
