"""Run by RARA, which upgrades a database when it first connects to it."""

from alembic import context

from rara_assets.database.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
