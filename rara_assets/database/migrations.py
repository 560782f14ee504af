"""Brings a database up to this release's schema. Alembic is only imported when there is work to do."""

from pathlib import Path
from typing import Any

import psycopg

from rara_assets.contracts.errors import TerminalError

# Dagster has an `alembic_version` table of its own.
VERSION_TABLE = "rara_schema_version"
_UPGRADE_LOCK = 0x52415241


def bundled(name: str) -> Path:
    """Find a file or folder of the checkout's top level, which the wheel carries inside the package."""
    package = Path(__file__).resolve().parents[1]
    in_wheel = package / "_bundled" / name
    return in_wheel if in_wheel.exists() else package.parent / name


def revisions() -> list[str]:
    """List the schema's revisions, oldest first. A migration's file is named for its revision."""
    return sorted(file.name.partition("_")[0] for file in (bundled("migrations") / "versions").glob("0*.py"))


def _stored_revision(connection: psycopg.Connection[Any]) -> str | None:
    try:
        row = connection.execute(f"SELECT version_num FROM {VERSION_TABLE}").fetchone()
    except psycopg.errors.UndefinedTable:
        return None
    return str(row[0]) if row else None


def upgrade(connection: psycopg.Connection[Any], url: str) -> None:
    known, stored = revisions(), _stored_revision(connection)
    if stored == known[-1]:
        return
    if stored is not None and stored not in known:
        raise TerminalError(
            f"The database's schema ({stored}) is from a newer release of RARA. Upgrade RARA."
        )

    import sqlalchemy
    from alembic import command
    from alembic.config import Config

    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(url), poolclass=sqlalchemy.NullPool
    )
    try:
        with engine.begin() as transaction:
            transaction.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_UPGRADE_LOCK})")
            transaction.exec_driver_sql("SET LOCAL search_path = public")
            config = Config(attributes={"connection": transaction})
            config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
            command.upgrade(config, "head")
    except sqlalchemy.exc.DBAPIError as error:
        raise TerminalError(
            f"Cannot create RARA's tables: {error.orig}\nGive RARA a database of its own, owned by its role."
        ) from None
