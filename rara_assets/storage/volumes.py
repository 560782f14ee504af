"""Flushes a whole file system in one call, where that is as safe as flushing its files one by one.

On Linux, syncfs costs a small part of as many fsyncs. Since 5.8 it reports any failed write that followed
the opening of its descriptor, so a volume must be watched before anything is written to it.
"""

# ruff: noqa: PTH116

import ctypes
import errno
import fcntl
import os
import re
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

_LOCAL_KINDS = ("ext4", "xfs")  # a network or FUSE file system need not pass the call on
_lock = threading.Lock()
_watched: dict[int, int | None] = {}  # each device's descriptor, or None if it is not to be trusted


def watch(folder: str) -> None:
    device = os.stat(folder).st_dev
    if device not in _watched:
        with _lock:
            if device not in _watched:
                _watched[device] = os.open(folder, os.O_RDONLY) if _is_trusted(device) else None


def flush(files: Collection[str]) -> bool:
    """Flush these files' volumes. Return False if the caller must flush the files one by one."""
    for device, file in {os.stat(file).st_dev: file for file in files}.items():
        with _lock:
            descriptor = _watched.get(device)
            if descriptor is None:
                return False
            if _libc().syncfs(descriptor):
                # A failure is reported only once, and may be that of another thread's files.
                _watched[device] = None
                os.close(descriptor)
                return False
        fsync(file)  # without a journal, ext4 writes its own records after it has emptied the drive's cache
    return True


def fsync(file: str) -> None:
    """Flush a file or folder to the drive. On macOS, plain fsync stops at the drive's cache."""
    descriptor = os.open(file, os.O_RDONLY)
    try:
        if full_flush := getattr(fcntl, "F_FULLFSYNC", None):
            try:
                fcntl.fcntl(descriptor, full_flush)
                return
            except OSError as error:
                if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):  # as on a network share
                    raise
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _is_trusted(device: int) -> bool:
    if sys.platform == "linux" and [*map(int, re.findall(r"\d+", os.uname().release)[:2])] >= [5, 8]:
        with suppress(OSError):
            mounts = Path("/proc/self/mountinfo").read_text(errors="replace")
            kind = re.search(
                rf"^\d+ \d+ {os.major(device)}:{os.minor(device)} .* - (\S+)", mounts, re.MULTILINE
            )
            return kind is not None and kind[1] in _LOCAL_KINDS
    return False


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)
