import grp
import os
import random
import shutil
import struct
import tempfile
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import pytest
from msgspec.structs import replace

from rara_assets.connectors import (
    NOBODY,
    PUBLIC,
    MassDeletionError,
    Operation,
    allows,
    any_of,
    folder,
    folder_walk,
)
from rara_assets.connectors.folder_walk import FolderWalk
from rara_assets.contracts.errors import BadObjectError, UnavailableError, UsageError
from rara_assets.testing.conformance import ConnectorConformance, MemoryLane
from rara_assets_tests.connectors.harnesses import ME, FolderHarness


@pytest.fixture
def harness(tmp_path):
    return FolderHarness(tmp_path)


@pytest.fixture
def sync(harness, lane):
    return lambda **bounds: [(each.key, each.operation) for each in lane.sync(harness.connector(), **bounds)]


class TestFolderConforms(ConnectorConformance):
    pass


@contextmanager
def bound_by_modes():
    """Root passes any mode, so it gives up its rights inside this block."""
    user = os.geteuid()
    os.seteuid(user or 65_534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.fixture
def open_harness():
    """A harness whose home any user can reach, which pytest's own folders are not."""
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        Path(home).chmod(0o755)
        yield FolderHarness(Path(home))


def test_an_edit_with_its_mtime_put_back(harness, lane, sync):
    path = harness.put("a.txt", b"one")
    sync()
    before = path.stat()
    path.write_bytes(b"two")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert sync() == [("a.txt", Operation.UPSERT)]
    assert lane.contents["a.txt"] == b"two"


def test_edits_within_one_tick_of_a_coarse_clock(harness, lane, sync, monkeypatch):
    def coarse(stat):
        return f"{stat.st_size} {stat.st_ctime_ns // 50_000_000}"

    monkeypatch.setattr(folder, "fingerprint_of", coarse)
    monkeypatch.setattr(folder_walk, "fingerprint_of", coarse)
    monkeypatch.setattr(folder, "TICK_SECONDS", 0.06)
    for version in (b"1", b"2", b"3", b"4"):
        harness.put("a.txt", version)
        sync()
        assert lane.contents["a.txt"] == version


def test_a_touched_file_is_read_once_and_is_no_new_revision(harness, lane, sync):
    path = harness.put("a.txt")
    sync()
    os.utime(path, (1, 1))
    assert lane.has_changes(harness.connector())
    assert sync() == []
    assert not lane.has_changes(harness.connector())
    assert list(lane.commit_pages(harness.connector())) == []


def test_an_empty_or_missing_root_deletes_nothing(harness, lane, sync):
    assert sync() == []
    harness.put("a.txt").parent.joinpath("lost+found").mkdir()
    sync()
    harness.delete("a.txt")
    with pytest.raises(MassDeletionError):
        sync()
    shutil.rmtree(harness.root)
    with pytest.raises(UnavailableError, match="mounted"):
        sync(allow_deletes=True)
    assert list(lane.contents) == ["a.txt"]


def test_only_links_to_documents_count(harness, lane, sync):
    harness.settings["exclude"] = ["private"]
    for name in ("real.txt", ".env", "private/key.txt"):
        harness.put(name)
    (harness.home / "docs-outside").mkdir()
    (harness.home / "docs-outside/real.txt").write_text("outside")
    targets = [
        "real.txt",
        ".env",
        "private/key.txt",
        "private",
        "../docs-outside/real.txt",
        "../docs-outside",
    ]
    for number, target in enumerate([*targets, ".", "missing", "link8"]):
        (harness.root / f"link{number}").symlink_to(target)
    os.mkfifo(harness.root / "pipe.txt")
    (harness.root / "link9").symlink_to("pipe.txt")
    sync()
    assert lane.contents == {"real.txt": b"text", "link0": b"text"}


def test_a_link_is_no_more_open_than_its_target_or_its_folder(harness, lane, sync):
    harness.put("closed/a.txt").parent.chmod(0o700)
    harness.put("b.txt")
    (harness.root / "to-a.txt").symlink_to("closed/a.txt")
    (harness.root / "closed/to-b.txt").symlink_to("../b.txt")
    sync()
    assert lane.held["to-a.txt"].acl == lane.held["closed/to-b.txt"].acl == any_of(ME)


def test_the_homes_own_files_are_never_documents(harness, lane, sync):
    own = ("data/raw/a.txt", "cache/b.txt", ".rara/cache/other/c.txt", ".env", "rara.toml")
    for name in (*own, "notes/data/c.txt", ".profile"):
        harness.put(name)
    harness.home = harness.root
    harness.settings |= {"path": ".", "hidden": True}
    sync()
    assert sorted(lane.contents) == [".profile", "notes/data/c.txt"]
    harness.settings["path"] = "data/raw"
    with pytest.raises(UsageError, match="RARA's own"):
        sync()


def test_names_that_are_not_utf8(harness, lane, sync):
    harness.put(os.fsdecode(b"caf\xe9/caf\xe9.txt"), b"latin")
    harness.put(r"caf\xe9/caf\xe9.txt", b"spelled out")
    sync()
    assert lane.contents == {r"caf\xe9/caf\xe9.txt": b"latin", r"caf\x5cxe9/caf\x5cxe9.txt": b"spelled out"}
    assert sync() == []


def test_acls_follow_the_mode_and_every_parent(harness, lane, sync):
    path = harness.put("team/a.txt")
    sync()
    assert lane.held["team/a.txt"].acl == PUBLIC
    path.parent.chmod(0o750)
    assert sync() == [("team/a.txt", Operation.ACL_CHANGE)]
    assert lane.held["team/a.txt"].acl == any_of(ME, f"group:{grp.getgrgid(path.stat().st_gid).gr_name}")
    harness.settings["acl"] = ["group:staff"]
    sync()
    assert lane.held["team/a.txt"].acl == any_of("group:staff")


def test_by_default_a_private_folder_above_the_root_keeps_documents_private(harness, lane, sync):
    del harness.settings["acl_above_root"]
    harness.home.chmod(0o700)
    harness.put("a.txt")
    sync()
    assert allows(lane.held["a.txt"].acl, [ME])
    assert not allows(lane.held["a.txt"].acl, [])


def give_extended_acl(path):
    # user::rwx, user:54321:---, group::r-x, mask::r-x, other::r-x
    rules = [(0x01, 7, -1), (0x02, 0, 54_321), (0x04, 5, -1), (0x10, 5, -1), (0x20, 5, -1)]
    value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *rule) for rule in rules)
    try:
        os.setxattr(path, "system.posix_acl_access", value)
    except (AttributeError, OSError):
        pytest.skip("this file system has no POSIX ACLs")


@pytest.mark.parametrize("name", ["", "team", "team/a.txt"])
def test_an_extended_acl_leaves_only_the_owner(harness, lane, sync, name):
    harness.put("team/a.txt")
    sync()
    give_extended_acl(harness.root / name)
    assert sync() == [("team/a.txt", Operation.ACL_CHANGE)]
    assert sync() == []
    assert lane.held["team/a.txt"].acl == any_of(ME)


def test_the_old_name_of_an_owner_loses_a_file_with_an_extended_acl(harness, lane, sync, monkeypatch):
    give_extended_acl(harness.put("a.txt"))
    sync()
    monkeypatch.setattr(folder_walk, "_user", lambda uid: "user:renamed")
    sync()
    assert lane.held["a.txt"].acl == any_of("user:renamed")


def test_closing_a_folder_above_the_root_revokes(open_harness, lane):
    harness = open_harness
    del harness.settings["acl_above_root"]
    harness.put("a.txt")
    lane.sync(harness.connector())
    assert lane.held["a.txt"].acl == PUBLIC
    harness.home.chmod(0o700)
    lane.sync(harness.connector())
    assert lane.held["a.txt"].acl == any_of(ME)


def test_a_root_that_shuts_us_out_revokes_all_until_it_opens(open_harness, lane):
    harness = open_harness
    harness.put("a.txt")
    lane.sync(harness.connector())
    before, connector = lane.held["a.txt"], harness.connector()
    harness.root.chmod(0o000)
    with bound_by_modes():
        assert lane.has_changes(connector)
        with pytest.raises(UnavailableError, match="Permission denied"):
            lane.sync(connector)
    assert lane.held["a.txt"].acl == NOBODY != before.acl
    harness.root.chmod(0o755)
    lane.sync(harness.connector())
    assert lane.held["a.txt"] == before


@pytest.mark.parametrize(("name", "mode"), [("team", 0o000), ("team", 0o444), ("team/a.txt", 0o000)])
def test_what_is_unreadable_is_not_deleted_and_stops_nothing(open_harness, lane, name, mode):
    harness = open_harness
    harness.put("team/a.txt", b"old")
    lane.sync(harness.connector())
    harness.put("team/a.txt", b"new")
    harness.put("z.txt")
    (harness.root / name).chmod(mode)
    first, second = harness.connector(), harness.connector()
    with bound_by_modes():
        lane.sync(first)
        assert not lane.has_changes(second)
    assert lane.contents == {"team/a.txt": b"old", "z.txt": b"text"}
    assert "readable" in lane.problems()["team/a.txt"]
    assert lane.held["team/a.txt"].acl == NOBODY
    (harness.root / name).chmod(0o755)
    assert lane.has_changes(harness.connector())
    lane.sync(harness.connector())
    assert (lane.contents["team/a.txt"], lane.held["team/a.txt"].acl, lane.problems()) == (b"new", PUBLIC, {})


def test_an_oversized_file_is_reported_once_and_its_old_text_leaves(harness, lane, sync):
    harness.settings["max_document_mb"] = 0.001
    harness.put("a.txt", b"small")
    sync()
    harness.put("a.txt", b"x" * 1_001).chmod(0o600)
    harness.put("b.txt", b"x" * 1_001)
    harness.put("c.txt", b"x" * 1_000)
    assert sync()[1:] == [("a.txt", Operation.DELETE), ("c.txt", Operation.UPSERT)]
    assert ["max_document_mb" in problem for problem in lane.problems().values()] == [True, True]
    assert not lane.has_changes(harness.connector())
    harness.delete("b.txt")
    harness.settings["max_document_mb"] = 1
    assert lane.has_changes(harness.connector())
    assert sync() == [("a.txt", Operation.UPSERT)]
    assert lane.problems() == {}


def sync_with(harness, lane, after_listing):
    connector = harness.connector()
    list_documents = connector.list_documents

    def interrupted(held):
        listing = list_documents(held)
        after_listing()
        return listing

    connector.list_documents = interrupted
    return [(change.key, change.operation) for change in lane.sync(connector)]


def test_content_saved_after_the_listing_comes_with_its_own_acl(harness, lane, sync):
    harness.put("a.txt", b"one")
    sync()
    path = harness.put("a.txt", b"two")
    changes = sync_with(harness, lane, lambda: harness.put("new", b"secret").replace(path).chmod(0o600))
    assert changes == [("a.txt", Operation.ACL_CHANGE), ("a.txt", Operation.UPSERT)]
    assert (lane.contents["a.txt"], lane.held["a.txt"].acl) == (b"secret", any_of(ME))
    assert not lane.has_changes(harness.connector())


def test_a_folder_replaced_by_a_link_after_the_listing_is_not_followed(harness, lane):
    team = harness.put("team/a.txt").parent

    def move_out():
        outside = team.rename(harness.home / "outside")
        (outside / "a.txt").write_text("outside")
        team.symlink_to(outside)

    assert sync_with(harness, lane, move_out) == []


def test_a_file_that_arrives_or_is_being_saved_during_the_walk(harness, lane, sync, monkeypatch):
    harness.put("b.txt")
    path = harness.put("a.txt")
    sync()
    backup = path.rename(harness.root / ".a.txt.swp")
    entries = FolderWalk.entries

    def interrupted(walk, held):
        found = entries(walk, held)
        if backup.exists():
            backup.rename(path)
            harness.put("late.txt")
        return found

    monkeypatch.setattr(FolderWalk, "entries", interrupted)
    assert sync() + sync() == [("late.txt", Operation.UPSERT)]


def test_an_unchanged_folder_is_not_compared_with_what_is_held(harness, lane, sync):
    harness.put("team/a.txt")
    (harness.root / "link.txt").symlink_to("team/a.txt")
    sync()
    harness.put("empty/.hidden")

    def held():
        raise AssertionError("all that is held was loaded")

    assert not harness.connector().has_changes(lane.cursor, held)
    assert list(harness.connector().pages(replace(lane.request(), held=held))) == []


def test_a_link_that_is_pointed_elsewhere_is_a_change(harness, lane, sync):
    harness.put("a.txt", b"a")
    harness.put("b.txt", b"b")
    (link := harness.root / "link.txt").symlink_to("a.txt")
    sync()
    link.unlink()
    link.symlink_to("b.txt")
    assert sync() == [("link.txt", Operation.UPSERT)]
    assert lane.contents["link.txt"] == b"b"


def test_a_file_that_was_away_only_while_it_was_read_comes_with_the_next_sync(harness, lane, sync):
    team, away = harness.put("team/a.txt").parent, harness.home / "away"
    assert sync_with(harness, lane, lambda: team.rename(away)) == []
    away.rename(team)
    assert lane.has_changes(harness.connector())
    assert sync() == [("team/a.txt", Operation.UPSERT)]


def test_a_file_that_could_not_be_read_is_tried_again_though_nothing_changed(harness, lane, sync):
    harness.put("a.txt")
    connector = harness.connector()

    def failing(entry):
        raise BadObjectError("The disk failed.")

    connector.read = failing
    lane.sync(connector)
    assert lane.problems() == {"a.txt": "The disk failed."}
    assert sync() == [("a.txt", Operation.UPSERT)]


@pytest.mark.parametrize("deleted", [0, 6])
def test_a_folder_that_goes_back_after_a_sync_that_stopped_midway(harness, lane, sync, deleted):
    """Renaming a folder or changing its mode moves no file's times, so the walk is exactly the old one."""
    for number in range(10):
        harness.put(f"{'gone' if number < deleted else 'kept'}/{number}.txt")
    (harness.root / "gone").mkdir(exist_ok=True)
    sync()
    before = lane.documents()
    (harness.root / "kept").chmod(0o700)
    away = (harness.root / "gone").rename(harness.home / "away")
    with closing(lane.commit_pages(harness.connector(), max_records=1)) as pages:
        next(pages)
        if deleted:
            with pytest.raises(MassDeletionError):
                list(pages)
    assert lane.documents() != before
    (harness.root / "kept").chmod(0o755)
    away.rename(harness.root / "gone")
    sync()
    assert lane.documents() == before


@pytest.mark.parametrize("seed", range(3))
def test_after_any_history_a_sync_holds_what_a_first_sync_would(harness, lane, sync, seed):
    chance, away = random.Random(seed), harness.home / "away"
    for name in ("a/0.txt", "a/1.txt", "b/0.txt", "b/1.txt", "top.txt"):
        harness.put(name)
    a, b = harness.root / "a", harness.root / "b"
    changes = [
        lambda: a.rename(away) if a.exists() else away.rename(a),
        lambda: b.chmod(b.stat().st_mode ^ 0o055),
        lambda: harness.put("b/0.txt", chance.choice([b"one", b"two"])),
        lambda: harness.settings.update(exclude=chance.choice([[], ["1.txt"]])),
        lambda: harness.settings.update(acl=chance.choice([None, ["user:bob"]])),
    ]
    for _ in range(12):
        change = chance.choice(changes)
        change()
        with closing(lane.commit_pages(harness.connector(), max_records=1)) as pages:
            list(islice(pages, chance.randrange(3)))
        chance.choice([change, change, chance.choice(changes)])()  # which often undoes it
        sync()
        first = MemoryLane()
        first.sync(harness.connector())
        assert lane.documents() == first.documents()


def test_a_new_exclusion_deletes(harness, sync):
    harness.put("a.txt")
    harness.put("b.md")
    sync()
    harness.settings["exclude"] = ["*.md"]
    assert sync() == [("b.md", Operation.DELETE)]
