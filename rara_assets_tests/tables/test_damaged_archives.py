"""Whatever is wrong with an archive, it is refused by name and the files beside it are still found."""

import gzip
import io
import random
import tarfile
import zipfile

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.storage.disk import Disk, Scratch
from rara_assets.tables.local_files import LocalFiles

CONTENT = b"A line of text.\n" * 20


def zipped(method):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        archive.writestr(zipfile.ZipInfo("café.txt"), CONTENT, method)
    return buffer.getvalue()


def tarred(compression):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        member = tarfile.TarInfo("café.txt")
        member.size = len(CONTENT)
        archive.addfile(member, io.BytesIO(CONTENT))
    return buffer.getvalue()


ARCHIVES = {
    "deflated.zip": zipped(zipfile.ZIP_DEFLATED),
    "bzip2.zip": zipped(zipfile.ZIP_BZIP2),
    "lzma.zip": zipped(zipfile.ZIP_LZMA),
    "a.tar": tarred("")[:2560],
    "a.tar.bz2": tarred("bz2"),
    "a.tar.xz": tarred("xz"),
    "a.txt.gz": gzip.compress(CONTENT, mtime=0),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_changed_byte_never_stops_the_walk(tmp_path, name):
    files, draw = LocalFiles(Scratch(Disk(tmp_path), "test"), 1 << 20), random.Random(name)
    (beside := tmp_path / "beside.txt").write_bytes(CONTENT)
    refused = set()
    for place in range(0, len(ARCHIVES[name]), 1 + len(ARCHIVES[name]) // 400):
        damaged = bytearray(ARCHIVES[name])
        damaged[place] ^= draw.randrange(1, 256)
        (tmp_path / name).write_bytes(damaged)
        *inside, last = files.walk([tmp_path / name, beside])
        assert last.content.read() == CONTENT
        refused |= {file.url for file in inside if isinstance(file.content, BadObjectError)}
    assert refused and all(name in url for url in refused)
