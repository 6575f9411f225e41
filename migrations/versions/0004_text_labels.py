"""Labels are text, so that a user's own can be stored."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    with op.batch_alter_table("labels") as labels:
        labels.alter_column("value", type_=sa.Text(), existing_type=sa.Boolean())
    op.execute(
        "UPDATE labels SET value = "
        "CASE WHEN value IN ('1', 'true') THEN 'ironic' ELSE 'not-ironic' END"
    )
