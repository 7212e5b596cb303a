"""When each provider may next be called."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "provider_pace",
        sa.Column("provider", sa.Text(), primary_key=True),
        sa.Column("last_turn", sa.Double(), nullable=False),
    )
