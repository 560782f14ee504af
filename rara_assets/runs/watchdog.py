"""Ends work that makes no progress, and a command that does not stop at Ctrl-C."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, Self

from rara_assets.contracts.errors import UnavailableError, UsageError
from rara_assets.contracts.secrets import Secrets

STALLED = (
    "The run made no progress for too long, and was ended. Nothing is lost: run it again. "
    "If it repeats, check the source and the disk, or raise RARA_STALL_SECONDS."
)
INTERRUPTED = "The run was interrupted. Run it again to go on from where it stopped."
CANCELLED = "The run was cancelled in Dagster. Nothing is lost: re-execute it there, or run it again."

_STALL_SECONDS = 900
_BUSY_SHARE = 0.1  # of one processor
_BUSY_FACTOR = 24  # busy work that reports nothing gets this many times as long
_SECONDS_TO_UNWIND, _SECONDS_TO_CANCEL, _SECONDS_TO_STOP, _SECONDS_TO_RECORD = 5, 3, 1.2, 0.4
_SHOW_CURSOR = "\x1b[?25h"

_watchdogs: list["Watchdog"] = []
_bounded_waits: list[None] = []
_is_command = threading.Event()


def stall_seconds(secrets: Secrets) -> int:
    given = secrets.get("RARA_STALL_SECONDS", str(_STALL_SECONDS))
    if not given.isdecimal() or not 0 < int(given) <= 1_000_000:
        raise UsageError(
            f"RARA_STALL_SECONDS must be a whole number from 1 to 1000000, such as {_STALL_SECONDS}."
        )
    return int(given)


def note_progress() -> None:
    """Tell the watchdogs of this process that work goes on. It is cheap enough to call for each file."""
    for watchdog in _watchdogs:
        watchdog.progress_at = time.monotonic()


@contextmanager
def bounded_wait() -> Iterator[None]:
    """Count a wait as progress. Use it only for a wait that has a time limit of its own."""
    _bounded_waits.append(None)
    try:
        yield
    finally:
        note_progress()
        _bounded_waits.pop()


class Watchdog:
    """A context manager that raises in the main thread once there has been no progress for `seconds`.

    `beat` is called every few seconds, and says whether work goes on outside this process. If the block still
    does not end, `give_up` is called with the cause, and a process that RARA owns exits.
    """

    def __init__(
        self,
        seconds: float,
        beat: Callable[[], bool] = lambda: False,
        give_up: Callable[[str], None] = lambda cause: None,
    ) -> None:
        self.give_up = give_up
        self.owns_process = _is_command.is_set()
        self.progress_at = time.monotonic()
        self._seconds = seconds
        self._beat = beat
        self._ended = threading.Event()
        self._error: BaseException | None = None  # to raise in the main thread
        self._in_main_thread = threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._in_main_thread:
            # Only a signal wakes a blocked call. This one is ignored by default, so a late one does no harm.
            self._former_handler = signal.signal(signal.SIGURG, self._raise_error)
        _watchdogs.append(self)
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        _watchdogs.remove(self)
        if self._in_main_thread:
            signal.signal(signal.SIGURG, self._former_handler or signal.SIG_DFL)

    def cancel(self, before_exit: Callable[[], object]) -> None:
        """Interrupt the block, from another thread. If it does not end, give up as after a stall."""
        self._interrupt(KeyboardInterrupt())
        if not self._ended.wait(_SECONDS_TO_CANCEL):
            before_exit()
            self._abandon(CANCELLED)

    def _interrupt(self, error: BaseException) -> None:
        self._error = error
        if self._in_main_thread:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGURG)

    def _raise_error(self, *_: object) -> None:
        if self._error and not self._ended.is_set():
            raise self._error

    def _abandon(self, cause: str) -> None:
        self.give_up(cause)
        if self.owns_process:
            _exit(cause)

    def _watch(self) -> None:
        interval = min(self._seconds / 4, 15)
        busy_at, used = time.monotonic(), time.process_time()
        while not self._ended.wait(interval):
            if self._beat() or time.process_time() - used > interval * _BUSY_SHARE:
                busy_at = time.monotonic()
            now, used = time.monotonic(), time.process_time()
            if _bounded_waits:
                self.progress_at = now
            quiet = now - self.progress_at
            if min(quiet, now - busy_at) > self._seconds or quiet > self._seconds * _BUSY_FACTOR:
                self._end_stall()

    def _end_stall(self) -> None:
        stalled_at = time.monotonic()
        self._interrupt(UnavailableError(STALLED))
        if not self._ended.wait(_SECONDS_TO_UNWIND) and self.progress_at < stalled_at:
            self._abandon(STALLED)
        self._error = None


@contextmanager
def as_command() -> Iterator[None]:
    """Let this process exit by force if a stall or Ctrl-C does not stop it. A crash loses nothing."""
    heard, told = os.pipe()
    os.set_blocking(told, False)
    threading.Thread(target=_exit_after_interrupt, args=(heard,), daemon=True).start()
    former = None
    with suppress(ValueError):  # not the main thread
        former = signal.set_wakeup_fd(told)  # unlike a handler, Dagster leaves this in place
    _is_command.set()
    try:
        yield
    finally:
        _is_command.clear()
        if former is not None:
            signal.set_wakeup_fd(former)
        os.close(told)


def _exit_after_interrupt(heard: int) -> None:
    with open(heard, "rb", buffering=0) as signals:
        if bytes([signal.SIGINT]) not in iter(lambda: signals.read(1), b""):
            return
    time.sleep(_SECONDS_TO_STOP)
    for watchdog in _watchdogs[:]:
        recording = threading.Thread(target=watchdog.give_up, args=(INTERRUPTED,), daemon=True)
        recording.start()
        recording.join(_SECONDS_TO_RECORD)  # it may be the database that hangs
    _exit(INTERRUPTED)


def _exit(cause: str) -> NoReturn:
    with suppress(OSError):
        os.write(2, f"{_SHOW_CURSOR if sys.stderr.isatty() else ''}Error: {cause}\n".encode())
    os._exit(1)
