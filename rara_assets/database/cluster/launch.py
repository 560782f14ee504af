"""Creates a cluster's files and launches its server."""

import hashlib
import json
import math
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

from rara_assets.contracts.errors import UnavailableError, UsageError
from rara_assets.database.cluster import watcher
from rara_assets.database.cluster.account import Account
from rara_assets.database.cluster.binaries import find_binaries

DEFAULT_IDLE_SECONDS = 300
LOG_LIMIT_BYTES = 4 << 20

# Written once, so that ALTER SYSTEM and edits by hand can override them.
TUNING = """
# RARA: bulk loads on one machine, with every commit on disk.
max_connections = 200
shared_buffers = 256MB
work_mem = 32MB
maintenance_work_mem = 256MB
wal_level = minimal
max_wal_senders = 0
wal_buffers = 16MB
max_wal_size = 2GB
checkpoint_timeout = 15min
random_page_cost = 1.1
jit = off
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
log_min_error_statement = panic
"""

ROLE_AND_DATABASE = b"""\
CREATE ROLE rara LOGIN CREATEDB
CREATE DATABASE rara OWNER rara STRATEGY file_copy
"""


class Launcher:
    """Starts the server. Each process inherits `alive`, the descriptor that holds the cluster's lock."""

    def __init__(self, folder: Path, descriptor: int, alive: int) -> None:
        self._folder = folder
        self._data = folder / watcher.DATA
        self._descriptor = descriptor
        self._alive = alive
        self._idle_seconds = _idle_seconds()
        self._account = Account.for_data(self._data)
        self._binaries = find_binaries(self._account, self._major())
        self._server_view = self._account.path_to(folder, descriptor)

    def launch(self, control_lock: Path) -> None:
        if not self._data.exists():
            self._create()
        self._account.take(self._data)
        # No server holds the lock, so this file is left from a crash or was copied from another home.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        sockets = self._socket_folder()
        (sockets / f"{watcher.SOCKET}.lock").unlink(missing_ok=True)
        settings = {
            "listen_addresses": "",
            "port": watcher.PORT,
            "unix_socket_directories": sockets,
            "unix_socket_permissions": "0700",
        }
        if sys.platform == "darwin":  # its default stops at the drive's cache
            settings["wal_sync_method"] = "fsync_writethrough"
        server = [self._binaries / "postgres", "-D", self._server_view / watcher.DATA]
        options = self._account.process_options()
        with self._log().open("ab") as log, watcher.opened(control_lock) as control:
            plan: watcher.Plan = {
                "command": [*map(str, server), *(f"--{name}={value}" for name, value in settings.items())],
                "options": options,
                "psql": str(self._binaries / "psql"),
                "sockets": str(sockets),
                "idle_seconds": self._idle_seconds,
                "folder": self._descriptor,
                "alive": self._alive,
                "control": control,
            }
            subprocess.run(
                [sys.executable, "-I", "-S", watcher.__file__, json.dumps(plan)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env=options["env"],
                pass_fds=(self._descriptor, self._alive, control),
                start_new_session=True,
                check=False,
            )

    def _major(self) -> int | None:
        if not self._data.exists():
            return None
        try:
            return int((self._data / "PG_VERSION").read_text())
        except (FileNotFoundError, ValueError):
            raise UnavailableError(
                f"The database in {self._data} is damaged: its PG_VERSION is missing or unreadable. "
                "Move the folder away, then run `rara restore BACKUP` or `rara rebuild`."
            ) from None

    def _create(self) -> None:
        """Create the cluster aside and rename it, so that a crash leaves either a whole cluster or none."""
        draft = self._folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        self._account.take(draft)
        data = ("-D", str(self._server_view / draft.name))
        # Trust is safe here: there is no TCP listener, and only the owner can enter the socket's folder.
        access = ("--username=postgres", "--auth-local=trust", "--auth-host=reject")
        self._run("initdb", *data, *access, "--encoding=UTF8", "--locale=C", "--no-sync")
        self._run(
            "postgres", "--single", *data, "-F", "--exit_on_error=on", "postgres", sql=ROLE_AND_DATABASE
        )
        with (draft / "postgresql.conf").open("a") as settings_file:
            settings_file.write(TUNING)
        self._run("initdb", *data, "--sync-only")
        draft.rename(self._data)
        os.fsync(self._descriptor)

    def _run(self, program: str, *arguments: str, sql: bytes = b"") -> None:
        answer = subprocess.run(
            [self._binaries / program, *arguments],
            input=sql,
            capture_output=True,
            pass_fds=(self._descriptor, self._alive),
            check=False,
            **self._account.process_options(),
        )
        if answer.returncode:
            raise UnavailableError(
                f"Could not create the database in {self._folder}:\n"
                f"{answer.stderr.decode(errors='replace').strip()}\n"
                "Fix that and try again, or set RARA_DATABASE_URL to your own server."
            )

    def _socket_folder(self) -> Path:
        """Return the socket's folder. It is the same at each start, but differs for a copy of the home.

        It is under /tmp because a socket's path is limited to about 100 bytes.
        """
        made = (self._data / "PG_VERSION").stat()
        identity = repr((str(self._folder), made.st_ino, made.st_mtime_ns))
        folder = Path("/tmp") / f"rara-{hashlib.sha256(identity.encode()).hexdigest()[:20]}"
        try:
            folder.mkdir(mode=0o700)
        except FileExistsError:
            found = folder.lstat()
            if (found.st_uid, found.st_mode) != (self._account.uid, stat.S_IFDIR | 0o700):
                folder = Path(tempfile.mkdtemp(prefix="rara-", dir="/tmp"))
        self._account.take(folder)
        return folder

    def _log(self) -> Path:
        log = self._folder / watcher.LOG
        if log.exists() and log.stat().st_size > LOG_LIMIT_BYTES:
            log.replace(log.with_suffix(".log.old"))
        log.touch(mode=0o600)
        return log


def _idle_seconds() -> float:
    typed = os.environ.get("RARA_DB_IDLE_SECONDS") or DEFAULT_IDLE_SECONDS
    try:
        if (seconds := float(typed)) >= 0:
            return seconds or math.inf
    except ValueError:
        pass
    raise UsageError(f"RARA_DB_IDLE_SECONDS is {typed!r}. Give a number of seconds, or 0 to never stop.")
