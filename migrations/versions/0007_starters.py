"""Who started which thread, which forums have closed, and which have ever given text."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "thread_starters",
        sa.Column("thread", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("pseudonym", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("thread", name=op.f("pk_thread_starters")),
        sqlite_with_rowid=False,
    )
    for name in ("was_closed", "gave_text"):
        op.add_column(
            "crawl_forums", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
        )
    op.execute(
        "UPDATE crawl_forums SET gave_text = true WHERE forum_id IN "
        "(SELECT forum_id FROM posts UNION SELECT id FROM forums WHERE topic IS NOT NULL)"
    )
