"""Alembic's entry point. `redraft.store.database` hands it an open connection."""

from alembic import context

from redraft.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
with context.begin_transaction():
    context.run_migrations()
