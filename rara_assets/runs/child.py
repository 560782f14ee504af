"""Starts a child process. `multiprocessing` would import the user's script again, or fork threads."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from multiprocessing import Pipe
from multiprocessing.connection import Connection

# Else glibc hands each file's memory back, and pays page faults to get it again for the next.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(32 << 20), "MALLOC_MMAP_THRESHOLD_": str(8 << 20)}


class Child:
    """Runs a module. Its arguments are the descriptor of its channel, the shared ones, and the given ones."""

    def __init__(self, module: str, arguments: Sequence[str] = (), shared: Sequence[int] = ()) -> None:
        with ExitStack() as opened:
            self._errors = opened.enter_context(tempfile.TemporaryFile())
            self.channel, theirs = Pipe()
            opened.enter_context(self.channel)
            with theirs:
                descriptors = (theirs.fileno(), *shared)
                self.process = subprocess.Popen(
                    [sys.executable, "-P", "-m", module, *map(str, descriptors), *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=self._errors,
                    pass_fds=descriptors,
                    env=_KEEP_FREED_MEMORY
                    | os.environ
                    | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                )
            self._opened = opened.pop_all()

    def last_words(self) -> str:
        """Wait for the child to end, and return its last line of errors or how it ended."""
        code = self.process.wait()
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return said if said and code >= 0 else ending(code)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._opened.close()


def ending(code: int) -> str:
    return str(signal.strsignal(-code)) if code < 0 else f"exit code {code}"


def channel_to_parent(descriptor: str) -> Connection:
    """Open the child's channel to its parent, and leave interrupts to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return Connection(int(descriptor))
