"""Seeded histories of a folder, followed by an index with no transactions that dies at any row.

RARA_TEST_SEEDS=100 tries more than the suite does.
"""

import os
import random
from contextlib import suppress
from itertools import count, islice

import pytest

from rara_assets import StalePositionError
from rara_assets.connectors import MassDeletionError, allows
from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.datasets.lane.test_failures import CrashError, crash, with_fault
from rara_assets_tests.datasets.lane.test_revocations import with_rules
from rara_assets_tests.datasets.lane.test_skipping import KEY

DAMAGED = "%PDF- under the wrong name"
READERS = ([], ["group:hr"])


class Index:
    """It applies each row at once, and saves its position only after the last."""

    def __init__(self, keeps):
        self.rows, self.position, self._keeps = {}, 0, keeps

    def follow(self, dataset, dies_after=None):
        try:
            changes = list(dataset.stream_changes(self.position))
        except StalePositionError:
            self.rows, self.position = {}, 0
            changes = list(dataset.stream_changes(0))
        for change in islice(changes, dies_after):
            chunk = change["chunk_id"]
            if change["change"] == "added":
                self.rows[chunk] = (change["key"], change["text"], change["acl"])
            elif change["change"] == "removed":
                self.rows.pop(chunk, None)
            elif chunk in self.rows:
                self.rows[chunk] = (*self.rows[chunk][:2], change["acl"])
        if dies_after is None:
            self.position = getattr(dataset, self._keeps)


class Folder:
    """Changes the files at random. What a reader may see is worked out from the files alone."""

    def __init__(self, lane, rng):
        self.root, self.rng, self.numbers, self.has_rule = lane.root, rng, count(), False
        self.away = lane.root.with_name("away")
        self.away.mkdir()
        for name, mode in (("hr", 0o755), ("private", 0o700)):
            (self.root / name).mkdir()
            (self.root / name).chmod(mode)
        for _ in range(12):
            self.add()

    def files(self):
        return sorted(self.root.rglob("*.md"))

    def some(self, share):
        return self.rng.sample(files := self.files(), round(len(files) * share + 0.49))

    def text(self):
        return "\n\n".join(f"# {name}\n\n{self.rng.randrange(3)}" for name in self.rng.sample("wxyz", 2))

    def add(self):
        file = self.root / self.rng.choice(["", "", "hr"]) / f"{next(self.numbers)}.md"
        file.write_text(self.text())
        file.chmod(0o644)

    def edit(self):
        for file in self.some(0.2):
            file.write_text(self.rng.choice([self.text(), self.text(), DAMAGED, KEY]))

    def share(self):
        for file in self.some(0.3):
            file.chmod(file.stat().st_mode ^ 0o044)

    def delete(self):
        for file in self.some(0.05):
            file.unlink()

    def move(self):
        target = self.root / self.rng.choice(["", "hr", "private"])
        for file in self.some(0.7):
            file.rename(target / self.rng.choice([file.name, f"{next(self.numbers)}.md"]))

    def lose(self):
        for file in self.some(self.rng.choice([0.7, 1])):
            file.rename(self.away / file.relative_to(self.root).as_posix().replace("/", "+"))

    def find(self):
        for file in sorted(self.away.iterdir()):
            file.rename(self.root / file.name.replace("+", "/"))

    def toggle_rule(self):
        self.has_rule = not self.has_rule

    def readable(self, principals):
        """The sections that the reader may see, as (key, text)."""
        found = set()
        for file in self.files():
            key, text = file.relative_to(self.root).as_posix(), file.read_text()
            is_open = file.stat().st_mode & 0o004 and not key.startswith("private/")
            is_ruled_out = self.has_rule and key.startswith("hr/") and "group:hr" not in principals
            if is_open and not is_ruled_out and text not in (DAMAGED, KEY):
                found |= {(key, "# " + section.strip()) for section in text.split("# ")[1:]}
        return found


@pytest.mark.parametrize("seed", range(int(os.environ.get("RARA_TEST_SEEDS", "1"))))
def test_an_index_converges_and_never_shows_what_the_source_denies(make_home, tmp_path, seed):
    rng = random.Random(seed)
    lane = Lane(make_home("first"), "folder", chunk_size=10)
    folder = Folder(lane, rng)
    lane.configure(path=str(folder.root), page_size=rng.choice([3, 100]))
    lane.sync()
    indexes = [Index("position"), Index("version")]
    for index in indexes:
        index.follow(lane.dataset())  # position 0 belongs to every history, so it cannot tell of a restore
    steps = [folder.add, folder.edit, folder.share, folder.delete, folder.move, folder.toggle_rule]
    backup_at, restore_at = sorted(rng.sample(range(8), 2))
    lost_at = rng.randrange(7)

    for turn in range(8):
        if turn == backup_at:
            lane.home.rara("backup", tmp_path / "backup")
        if turn == restore_at:
            lane = Lane(make_home("restored"), **lane.settings)
            lane.home.rara("restore", tmp_path / "backup")
        for step in rng.choices([*steps, folder.find], k=3):
            step()
        if turn == lost_at:
            folder.lose()
        with_rules(lane, {"hr/**": ["group:hr"]} if folder.has_rule else {})
        if rng.random() < 0.3:
            with suppress(CrashError, MassDeletionError):
                lane.sync(with_fault(lane.home, rng.randint(1, 20), crash))
            rng.choice(indexes).follow(lane.dataset(), rng.choice([None, rng.randrange(20)]))
            rng.choice(steps[:5])()
        with suppress(MassDeletionError):
            lane.sync(allow_deletes=rng.random() < 0.15)

        dataset = lane.dataset()
        chunks = {row["chunk_id"]: (row["key"], row["text"], row["acl"]) for row in dataset.stream_chunks()}
        for principals in READERS:
            shown = {(row["key"], row["text"]) for row in dataset.stream_chunks(principals)}
            reader = dataset.qualify(principals)
            assert shown == folder.readable(principals)
            assert shown == {(key, text) for key, text, acl in chunks.values() if allows(acl, reader)}
        for index in indexes:
            if turn < 7 and rng.random() < 0.6:
                index.follow(dataset, dies_after=rng.randrange(40))
            else:
                index.follow(dataset)
                assert index.rows == chunks
    assert not lane.faults()
