"""A group of child processes that ends with this one, however it ends."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from logging import makeLogRecord
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Self

from rara_assets.contracts.secrets import mask

_SECONDS_TO_STOP = 10
_LOG_BYTES = 10 << 20
# It leads the group, and reads until this process is gone, even by kill -9.
_GUARD = f"trap '' TERM; read line; kill -TERM 0; sleep {_SECONDS_TO_STOP}; kill -KILL 0"


class ProcessGroup:
    """Starts child processes, and copies all that they print to `log`."""

    def __init__(self, log: Path, environment: Mapping[str, str]) -> None:
        self._log = log
        self._environment = environment
        self._children: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        quiet = subprocess.DEVNULL
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
        )
        output, self._output = os.pipe()
        self._copier = threading.Thread(target=self._copy, args=(output,), daemon=True)
        self._copier.start()
        return self

    def start(self, command: Sequence[str | Path]) -> subprocess.Popen[bytes]:
        child = subprocess.Popen(
            command,
            env=self._environment,
            cwd=self._log.parent,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            process_group=self._guard.pid,
        )
        self._children.append(child)
        return child

    def __exit__(self, *_: object) -> None:
        os.close(self._output)
        try:
            os.killpg(self._guard.pid, signal.SIGTERM)
            # The output ends when the last of their descendants does. A second Ctrl-C does not wait.
            with suppress(KeyboardInterrupt):
                self._copier.join(_SECONDS_TO_STOP)
        finally:
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._guard.communicate()
        for child in self._children:
            child.wait()

    def _copy(self, output: int) -> None:
        self._log.touch(0o600)
        self._log.chmod(0o600)
        log = RotatingFileHandler(self._log, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
        with os.fdopen(output, errors="replace") as lines:
            for line in lines:
                log.handle(makeLogRecord({"msg": mask(line.rstrip("\n"))}))
        log.close()
