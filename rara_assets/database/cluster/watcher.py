"""The server's parent process, which stops it once it is idle or its files are gone.

It runs as a script without site-packages, so it imports the standard library alone. It holds the
cluster's folder by descriptor and so follows a home that is moved.
"""

import fcntl
import json
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypedDict

DATA = "data"
LOG = "server.log"
PORT = 5432
SOCKET = f".s.PGSQL.{PORT}"

# The count of past sessions reveals clients that came and went between two looks.
_ACTIVITY = """
SELECT (SELECT count(*) FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()),
       (SELECT sum(sessions) FROM pg_stat_database WHERE datname <> 'postgres')
"""


class Plan(TypedDict):
    command: list[str]
    options: dict[str, Any]
    psql: str
    sockets: str
    idle_seconds: float
    folder: int
    alive: int
    control: int


@contextmanager
def opened(path: Path, flags: int = os.O_RDWR | os.O_CREAT) -> Iterator[int]:
    descriptor = os.open(path, flags, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path) -> Iterator[int]:
    with opened(path) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        try:
            yield descriptor
        finally:
            # Closing is not enough if another thread forked meanwhile.
            fcntl.flock(descriptor, fcntl.LOCK_UN)


def try_lock(descriptor: int, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class _Watch:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._activity: list[bytes] = []
        self._stamp = 0
        self._has_listened = False
        self._looked_at = self._used_at = time.monotonic()

    def reason_to_stop(self) -> signal.Signals | None:
        plan = self._plan
        if not os.access(f"{DATA}/PG_VERSION", os.F_OK, dir_fd=plan["folder"]):
            return signal.SIGQUIT  # nothing is left to checkpoint
        if Path(plan["sockets"], SOCKET).exists():
            self._has_listened = True
        elif self._has_listened or not Path(plan["sockets"]).exists():
            return signal.SIGINT  # nobody can connect; the next start makes a new socket
        if time.monotonic() - self._looked_at < min(plan["idle_seconds"] / 4, 15):
            return None
        # `url()` stamps the control file under this lock. Keeping the lock to the end makes it wait.
        if try_lock(plan["control"]):
            if self._is_idle():
                return signal.SIGINT
            fcntl.flock(plan["control"], fcntl.LOCK_UN)
        return None

    def _is_idle(self) -> bool:
        stamp, activity = os.fstat(self._plan["control"]).st_mtime_ns, self._ask_activity()
        self._looked_at = time.monotonic()
        if activity[:1] != [b"0"] or (stamp, activity) != (self._stamp, self._activity):
            self._stamp, self._activity, self._used_at = stamp, activity, self._looked_at
        return self._looked_at - self._used_at >= self._plan["idle_seconds"]

    def _ask_activity(self) -> list[bytes]:
        plan = self._plan
        psql = [plan["psql"], "-XAt", "-h", plan["sockets"], "-p", str(PORT), "-U", "postgres"]
        try:
            answer = subprocess.check_output([*psql, "-c", _ACTIVITY], timeout=10, **plan["options"])
        except (OSError, subprocess.SubprocessError):
            return []
        return bytes(answer).strip().split(b"|")


def _supervise(plan: Plan) -> None:
    server = subprocess.Popen(plan["command"], pass_fds=(plan["folder"], plan["alive"]), **plan["options"])
    signal.signal(signal.SIGTERM, lambda *_: server.send_signal(signal.SIGINT))
    # Waiting for the signal, not sleeping, lets the watcher end the moment that the server does.
    signal.signal(signal.SIGCHLD, lambda *_: None)
    wakeups, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    watch = _Watch(plan)
    while server.poll() is None:
        if select.select([wakeups], [], [], min(plan["idle_seconds"] / 4, 1))[0]:
            os.read(wakeups, 64)
        elif stop := watch.reason_to_stop():
            server.send_signal(stop)
            server.wait()
    with suppress(OSError):
        for name in (SOCKET, f"{SOCKET}.lock"):
            Path(plan["sockets"], name).unlink(missing_ok=True)
        Path(plan["sockets"]).rmdir()


if __name__ == "__main__" and os.fork() == 0:
    _supervise(json.loads(sys.argv[1]))
