import errno
import os
from types import SimpleNamespace

import pytest

from rara_assets.storage import volumes
from rara_assets.storage.disk import Disk, Scratch


@pytest.fixture
def kernel(monkeypatch):
    """Records the two system calls, and lets syncfs fail."""
    seen = SimpleNamespace(calls=[], result=0)
    libc = SimpleNamespace(syncfs=lambda _: seen.calls.append("syncfs") or seen.result)
    monkeypatch.setattr(volumes, "_watched", {})
    monkeypatch.setattr(volumes, "_is_trusted", lambda _: True)
    monkeypatch.setattr(volumes, "_libc", lambda: libc)
    monkeypatch.setattr(os, "fsync", lambda _: seen.calls.append("fsync"))
    return seen


def write_and_flush(folder, count):
    scratch = Scratch(Disk(folder), "test")
    scratch.disk.flush_all([scratch.write("raw", [b"x"]) for _ in range(count)])


def test_many_files_share_one_flush_and_a_few_do_not(tmp_path, kernel):
    write_and_flush(tmp_path, 100)
    write_and_flush(tmp_path, 3)
    assert kernel.calls == ["syncfs", "fsync", *["fsync"] * 3]


def test_after_one_failure_every_file_answers_for_itself(tmp_path, kernel):
    kernel.result = -1
    write_and_flush(tmp_path, 100)
    kernel.result = 0
    write_and_flush(tmp_path, 100)
    assert kernel.calls == ["syncfs", *["fsync"] * 200]


def test_an_untrusted_file_system_is_flushed_file_by_file(tmp_path, kernel, monkeypatch):
    monkeypatch.setattr(volumes, "_is_trusted", lambda _: False)
    write_and_flush(tmp_path, 100)
    assert kernel.calls == ["fsync"] * 100


def test_only_a_known_local_file_system_is_trusted():
    assert not volumes._is_trusted(os.stat("/dev").st_dev)  # noqa: PTH116


def test_macos_flushes_the_drives_cache_where_it_can(kernel, monkeypatch, tmp_path):
    def control(descriptor, command):
        kernel.calls.append(command)
        if kernel.result:
            raise OSError(kernel.result, os.strerror(kernel.result))

    monkeypatch.setattr(volumes, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=control))
    volumes.fsync(str(tmp_path))
    kernel.result = errno.ENOTSUP
    volumes.fsync(str(tmp_path))
    kernel.result = errno.EIO
    with pytest.raises(OSError, match="Input/output error"):
        volumes.fsync(str(tmp_path))
    assert kernel.calls == [51, 51, "fsync", 51]
