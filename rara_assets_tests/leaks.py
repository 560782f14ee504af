"""Looks for planted secrets wherever RARA could have put them."""

import logging
from contextlib import contextmanager
from urllib.parse import quote, quote_plus

from psycopg import sql


class _Collector(logging.Handler):
    def __init__(self, lines):
        super().__init__(logging.DEBUG)
        self._lines = lines

    def emit(self, record):
        self._lines.append(f"{record.name}: {self.format(record)}")


@contextmanager
def debug_logs():
    """A list that fills with every log record of this process, tracebacks included."""
    lines, root = [], logging.getLogger()
    handler, level = _Collector(lines), root.level
    root.addHandler(handler)
    root.setLevel(logging.DEBUG)
    try:
        yield lines
    finally:
        root.setLevel(level)
        root.removeHandler(handler)


def places(home):
    """The name and bytes of every file but `.env`, and of every table, Dagster's included."""
    for file in sorted(home.root.rglob("*")):
        if file.is_file() and file != home.root / ".env":
            name = file.relative_to(home.root).as_posix()
            yield f"file {name}", name.encode() + b"\n" + file.read_bytes()
            if file.suffix == ".parquet":  # compression could hide it
                import polars as pl

                yield f"rows of {name}", pl.read_parquet(file, glob=False).write_csv().encode()
    with home.open().database.connect() as connection:
        connection.execute("SET bytea_output = 'escape'")
        tables = connection.execute(
            "SELECT schemaname, tablename FROM pg_tables "
            "WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2"
        )
        for table in tables.fetchall():
            with connection.cursor().copy(
                sql.SQL("COPY {} TO STDOUT").format(sql.Identifier(*table))
            ) as copy:
                yield f"table {'.'.join(table)}", b"".join(copy)


def leaks(home, secrets, **texts):
    """The places that hold any of the secrets. `texts` are more places: each a string or a list of lines."""
    spellings = {spell(secret).encode() for secret in secrets for spell in (str, quote, quote_plus)}
    given = [
        (name, (text if isinstance(text, str) else "\n".join(text)).encode()) for name, text in texts.items()
    ]
    return [name for name, content in (*places(home), *given) if any(each in content for each in spellings)]
