"""Patterns as people type them, and RARA's own files, in each kind of tree."""

import shutil
import unicodedata

import pytest

from rara_assets.connectors import Selection, TreeSettings
from rara_assets.contracts.errors import UsageError
from rara_assets.upkeep.backup import backup
from rara_assets_tests.connectors.harnesses import FolderHarness, GitHarness
from rara_assets_tests.connectors.test_s3 import S3Harness, store  # noqa: F401
from rara_assets_tests.datasets.lane.lanes import Lane


@pytest.fixture(params=["folder", "git", "s3"])
def harness(request, tmp_path):
    if request.param == "s3":
        return S3Harness(tmp_path, request.getfixturevalue("store"))
    return (FolderHarness if request.param == "folder" else GitHarness)(tmp_path)


def published(harness, lane):
    with harness.connector() as connector:
        lane.sync(connector)
    return sorted(lane.contents)


@pytest.mark.parametrize(("in_name", "in_pattern"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_pattern_matches_a_name_in_either_unicode_form(harness, lane, in_name, in_pattern):
    for name in ("인사/a.md", "Gehälter/a.md", "Café/a.md", "b.md"):
        harness.put(unicodedata.normalize(in_name, name))
    patterns = [unicodedata.normalize(in_pattern, each) for each in ("인사/", "GEHÄLTER/", "caf?/")]
    harness.settings["exclude"] = patterns
    assert published(harness, lane) == ["b.md"]
    harness.settings |= {"exclude": [], "include": [*patterns, "b.md"]}
    assert len(published(harness, lane)) == 4


def test_an_absolute_path_works_inside_the_source_and_is_refused_outside(harness, lane):
    harness.put("hr/a.md")
    harness.put("b.md")
    root = f"s3://{harness.bucket}/docs" if harness.name == "s3" else harness.root
    harness.settings["exclude"] = [f"{root}/hr"]
    assert published(harness, lane) == ["b.md"]
    for pattern in (
        "/Users/ann/docs/hr",
        "C:\\docs\\hr",
        "\\\\server\\docs\\hr",
        "../hr",
        "s3://b/hr",
        f"{root}/",
    ):
        harness.settings["exclude"] = [pattern]
        with pytest.raises(UsageError, match="inside the source"):
            published(harness, lane)


def test_an_absolute_path_may_lead_through_a_link_or_the_users_home(tmp_path, lane, monkeypatch):
    harness = FolderHarness(tmp_path)
    for name in ("hr/a.md", "law/a.md", "b.md"):
        harness.put(name)
    (tmp_path / "link").symlink_to("docs")
    monkeypatch.setenv("HOME", str(tmp_path))
    harness.settings["exclude"] = [f"{tmp_path}/link/hr/", "~/docs/law/*.md"]
    assert published(harness, lane) == ["b.md"]


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        *((each, "hr/pay/a.md") for each in ("./hr", ".\\hr", "hr\\", "hr\\pay", "hr\\*", "HR\\Pay\\*.MD")),
        *(
            (each, "hr/pay/a.md")
            for each in (" hr ", "hr//pay", "hr/./pay", "docs/hr", "./docs/hr/", "x\nhr")
        ),
        ("*.{pdf,md}", "a.md"),
        ("[old] hr/", "[old] hr/a.md"),
        ("\\[old\\] hr/", "[old] hr/a.md"),
        ("#hr", "#hr/a.md"),
        ("!hr/", "!hr/a.md"),
        ("STRASSE/", "Straße/a.md"),
        ("insan/", "İnsan/a.md"),
    ],
)
def test_an_exclusion_as_people_type_it(pattern, path):
    selection = Selection(TreeSettings(exclude=(pattern,)), ["docs"])
    assert not selection.takes(path)
    assert selection.takes("other/b.txt")


def test_several_patterns_in_one_text_are_refused():
    with pytest.raises(ValueError, match="Write a list"):
        TreeSettings(exclude="hr/, law/")


def test_the_files_of_any_home_or_backup_leave_even_if_they_are_most_of_the_source(harness, lane):
    kept = ["data/prices.csv", "home/docs/a.md", "other/backup.json"]
    own = [
        f"{folder}/raw/{number}.txt" for folder in ("home/data", "old/data", "moved") for number in range(3)
    ]
    for name in (*kept, *own, "old/backup.json"):
        harness.put(name)
    assert len(published(harness, lane)) == 13
    for marker in ("home/rara.toml", "old/database-0a.dump", "moved/state/home.id"):
        harness.put(marker)
    assert published(harness, lane) == kept
    assert published(harness, lane) == kept
    with harness.connector() as connector:
        assert not lane.has_changes(connector)


def test_a_folder_inside_another_homes_data_is_refused(tmp_path, lane):
    harness = FolderHarness(tmp_path)
    harness.put("rara.toml")
    harness.put("data/raw/a.txt")
    harness.settings["path"] = "docs/data/raw"
    with pytest.raises(UsageError, match="RARA's own"):
        published(harness, lane)


def test_a_real_backup_and_a_copy_of_the_data_inside_the_source(home):
    notes = Lane(home, "folder", path=".", hidden=True)
    notes.write("a.md", "text")
    notes.sync()
    before = notes.texts(), notes.digests()
    backup(home.open(), home.root / "backups/monday")
    shutil.copytree(home.root / "backups/monday", home.root / "copy", ignore=shutil.ignore_patterns(".*"))
    notes.sync()
    assert (notes.texts(), notes.digests()) == before
    assert notes.quarantine() == []


def test_a_pattern_that_looks_like_a_machines_path_is_still_anchored_at_the_root():
    settings = TreeSettings(exclude=("/private/hr/a.md", "/mnt/share/docs/law/"))
    paths = ["private/hr/a.md", "private/hr/b.md", "a.md", "law/a.md"]
    assert list(filter(Selection(settings, ["/data/docs"]).takes, paths)) == ["private/hr/b.md", "a.md"]
