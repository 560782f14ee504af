"""Every way to read raw bytes refuses bytes that do not match their checksum."""

from hashlib import sha256

import pytest

from rara_assets import raw
from rara_assets.storage.disk import Disk

CONTENT = b"header\nfirst member"
REF = raw.Ref("data/raw/finra/2026-03-03/day.txt", sha256(CONTENT).hexdigest())


def mapped(opened):
    with opened.mapped() as data:
        return data[:]


def member(opened):
    try:
        return opened.range(13, 6, sha256(b"member").hexdigest())
    finally:
        opened.close()


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (lambda opened: opened.read(), CONTENT),
        (lambda opened: b"".join(opened.pieces()), CONTENT),
        (lambda opened: opened.first_line(), b"header"),
        (mapped, CONTENT),
        (member, b"member"),
    ],
)
def test_a_read_gives_sound_bytes_or_names_the_damage(tmp_path, read, expected):
    (file := tmp_path / REF.raw_path).parent.mkdir(parents=True)
    opened = raw.open(Disk(tmp_path), REF)
    with pytest.raises(raw.DamagedRawError, match=r"is missing.*rara sync finra --refetch"):
        read(opened)
    assert (opened.size(), list(opened.unchecked_pieces())) == (None, [])

    file.write_bytes(CONTENT)
    assert (read(opened), opened.problem(), opened.size()) == (expected, None, len(CONTENT))

    file.write_bytes(damaged := CONTENT[:-1] + b"!")
    with pytest.raises(raw.DamagedRawError, match="does not match its checksum"):
        read(opened)
    assert b"".join(opened.unchecked_pieces()) == damaged
