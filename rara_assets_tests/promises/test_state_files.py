"""The files of `data/state/`: damage is found, repaired and never believed."""

import json
import shutil

import pytest

from rara_assets.raw import checkpoints, recovery
from rara_assets.upkeep.backup import backup
from rara_assets_tests.promises.scenarios import Folder, Sec
from rara_assets_tests.promises.states import faults, flip_a_byte, state
from rara_assets_tests.promises.test_verify import damage_and_mend, delete

CHECKPOINTS = "data/state/sec.checkpoints.json"
LATEST_DAY = "SELECT max(upper(complete_dates)) FROM source_checkpoints"


@pytest.fixture
def sec(play):
    scenario = play(Sec)
    scenario.sync()
    return scenario


def claim_a_later_year(file):
    content = file.read_bytes()
    assert b'"last_date":"2' in content
    file.write_bytes(content.replace(b'"last_date":"2', b'"last_date":"3'))


def drop_checksum(file):
    """As the first release wrote it."""
    record = json.loads(file.read_bytes())
    record.pop("sha256", None)
    file.write_text(json.dumps(record, separators=(",", ":")))


def rebuilt_elsewhere(home, make_home):
    bare = make_home("bare")
    for area in ("raw", "state"):
        shutil.copytree(home.root / "data" / area, bare.root / "data" / area)
    return bare, bare.rara("rebuild")


@pytest.mark.parametrize("harm", [flip_a_byte, delete])
def test_each_kind_is_named_and_repaired(sec, play, home, make_home, harm):
    play(Folder).sync()
    cases = [
        (CHECKPOINTS, harm, "state", "rebuild sec"),
        ("data/state/sec.sequence", harm, "state", "rebuild sec"),
        ("data/state/folder.sequence", harm, "state", "rebuild folder"),
    ]
    damage_and_mend(home, cases)
    shutil.rmtree(home.root / "data/raw/folder")
    assert state(rebuilt_elsewhere(home, make_home)[0])["checkpoints"] == state(home)["checkpoints"]


@pytest.mark.parametrize(
    ("path", "problem"),
    [(CHECKPOINTS, checkpoints.file_problem), ("data/state/sec.sequence", recovery.sequence_file_problem)],
)
def test_every_flipped_bit_is_found(sec, home, path, problem):
    opened, file = home.open(), home.root / path
    sound = file.read_bytes()
    with opened.database.connect() as connection:
        assert not problem(opened.disk, connection, "sec")
        for bit in range(8 * len(sound)):
            content = bytearray(sound)
            content[bit // 8] ^= 1 << bit % 8
            file.write_bytes(content)
            assert problem(opened.disk, connection, "sec"), content


def test_damage_reaches_no_new_database_and_no_backup(sec, home, make_home, tmp_path):
    sound = (home.root / CHECKPOINTS).read_bytes()
    backup(home.open(), tmp_path / "backup")
    claim_a_later_year(home.root / CHECKPOINTS)
    backup(home.open(), tmp_path / "backup")
    assert (tmp_path / "backup" / CHECKPOINTS).read_bytes() == sound
    bare, printed = rebuilt_elsewhere(home, make_home)
    assert f"{CHECKPOINTS} is damaged" in printed.stderr and faults(bare) == []
    assert bare.sql(f"{LATEST_DAY} HAVING max(upper(complete_dates)) > '3000-01-01'") == []


@pytest.mark.parametrize("harms", [[delete], [claim_a_later_year], [drop_checksum, claim_a_later_year]])
def test_a_sync_neither_hides_a_loss_nor_confirms_damage(sec, home, make_home, harms):
    for harm in harms:
        harm(home.root / CHECKPOINTS)
    home.execute("DELETE FROM source_checkpoints WHERE stream = 'submissions'")  # so that the sync moves one
    sec.sync()
    assert faults(home) == []
    assert state(rebuilt_elsewhere(home, make_home)[0])["checkpoints"] == state(home)["checkpoints"]


def test_a_file_with_no_checksum_is_migrated_and_believed_only_without_a_database(sec, home, make_home):
    drop_checksum(file := home.root / CHECKPOINTS)
    bare, _ = rebuilt_elsewhere(home, make_home)
    assert state(bare)["checkpoints"] == state(home)["checkpoints"]
    assert b"sha256" in (bare.root / CHECKPOINTS).read_bytes()

    latest = home.value(LATEST_DAY)
    drop_checksum(file)
    claim_a_later_year(file)
    assert (faults(home), home.value(LATEST_DAY)) == ([], latest)
    assert b"sha256" in file.read_bytes() and b'"last_date":"3' not in file.read_bytes()
