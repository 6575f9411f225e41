"""What lets `corpus forget` name every copy, after an interruption or a killed export."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "forgotten_releases",
        sa.Column("pseudonym", sa.Text(), nullable=False),
        sa.Column("release_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["release_id"],
            ["releases.id"],
            name=op.f("fk_forgotten_releases_release_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pseudonym", "release_id", name=op.f("pk_forgotten_releases")),
    )
    op.create_table(
        "release_paths",
        sa.Column("path", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("path", name=op.f("pk_release_paths")),
    )
