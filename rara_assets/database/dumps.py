"""Runs pg_dump and pg_restore. The password goes by the environment, never by the command line."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import IO, Any

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from rara_assets.contracts.errors import UnavailableError
from rara_assets.contracts.secrets import mask
from rara_assets.database.cluster.account import Account
from rara_assets.database.cluster.binaries import find_binaries
from rara_assets.database.connections import Connection

_PORTABLE = ("--no-owner", "--no-privileges", "--no-password")


def dump(connection: Connection, url: str, snapshot: str, file: IO[bytes]) -> None:
    # Light compression: at the default level, it takes longer than all the rest.
    options = ("--format=custom", "--compress=1", f"--snapshot={snapshot}")
    _run("pg_dump", connection, url, options, stdin=subprocess.DEVNULL, stdout=file)


def load(connection: Connection, url: str, file: IO[bytes], *, replace: bool) -> None:
    """Load a dump in one transaction. It fails on existing tables unless it is to `replace` them."""
    options = ("--single-transaction", *(("--clean", "--if-exists") if replace else ()))
    _run("pg_restore", connection, url, options, stdin=file, stdout=subprocess.DEVNULL)


def _run(name: str, connection: Connection, url: str, options: tuple[str, ...], **streams: Any) -> None:
    parts = conninfo_to_dict(url)
    password = parts.pop("password", None)
    parts.pop("sslpassword", None)
    done = subprocess.run(
        [_program(name, connection), *_PORTABLE, *options, f"--dbname={make_conninfo('', **parts)}"],
        stderr=subprocess.PIPE,
        env=os.environ | ({"PGPASSWORD": str(password)} if password else {}),
        check=False,
        **streams,
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-2000:]
        raise UnavailableError(mask(f"{name} failed: {said}\nFix that, and run the command again."))


def _program(name: str, connection: Connection) -> Path:
    """Use the program of the server's major version: older ones refuse, and newer dumps may not load."""
    major = connection.info.server_version // 10_000
    if on_path := shutil.which(name):
        said = subprocess.run([on_path, "--version"], capture_output=True, text=True, check=False).stdout
        if re.search(rf"\(PostgreSQL\) {major}\b", said):
            return Path(on_path)
    return find_binaries(Account(os.geteuid(), os.getegid()), major) / name
