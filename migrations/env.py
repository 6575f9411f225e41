"""Alembic's entry point. `corpus.database` hands it a connection inside one transaction."""

from alembic import context

from corpus.database.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()
