"""Old text, missing documents and permissions from the settings."""

import io
import json
import shutil
import unicodedata
import zipfile
from datetime import UTC, datetime

import pytest

from rara_assets.connectors import (
    PUBLIC,
    Connector,
    Content,
    MassDeletionError,
    Operation,
    Page,
    SourceChange,
    SourceCursor,
    parse_settings,
    registry,
)
from rara_assets.connectors.folder import FolderConnector
from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.errors import ContractError, TerminalError, UnavailableError, UsageError
from rara_assets.datasets.polling import has_changes
from rara_assets.testing.fake_connector import FakeConnector, FakeSettings
from rara_assets_tests.datasets.lane.lanes import Lane

BOTH = (("notes/group:hr",), ("notes/group:staff",))


def fill(lane, count=12):
    files = [lane.write(f"{number}.md", f"text {number}") for number in range(count)]
    lane.sync()
    return files


def public_in_version(lane):
    """The keys that an index of the newest version shows to a stranger."""
    return {row["key"] for row in lane.chunks() if list(map(list, row["acl"])) == [["public"]]}


def with_rules(lane, rules, **settings):
    lane.configure(**settings)
    with (lane.home.root / "rara.toml").open("a") as toml:
        toml.write("[documents.notes.acl_rules]\n")
        toml.writelines(f"{json.dumps(key)} = {json.dumps(value)}\n" for key, value in rules.items())


def word_file(text):
    schemas, file = "http://schemas.openxmlformats.org", io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{schemas}/package/2006/content-types"/>')
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r" '
            f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>',
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main"><w:body>'
            f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
        )
    return file.getvalue()


def test_text_leaves_when_its_replacement_is_empty_damaged_or_too_large(folder):
    folder.configure(max_document_mb=0.01)
    replacements = {"a.docx": word_file(""), "b.docx": b"damaged", "c.docx": b"x" * 20_000}
    for key in replacements:
        folder.write(key, word_file("secret"))
    folder.sync()
    assert len(folder.texts()) == 3
    for key, content in replacements.items():
        folder.write(key, content)
    folder.sync()
    assert folder.texts() == {}
    assert [row["change"] for row in folder.dataset().stream_changes(1)] == ["removed"] * 3
    folder.configure(chunk_size=100)
    folder.sync()
    assert folder.texts() == {} and not folder.faults()


def test_while_the_guard_holds_nobody_reads_what_is_missing_and_the_rest_applies(folder):
    files = fill(folder)
    for file in files[:7]:
        file.unlink()
    folder.write("7.md", "redacted")
    for number in range(9):
        folder.write(f"new-{number}.md", "new")
    for _ in range(2):  # the additions do not wear it down
        with pytest.raises(MassDeletionError, match="7 of its 12"):
            folder.sync()
    readable = folder.texts(principals=[])
    assert set(readable) == public_in_version(folder) == {file.name for file in folder.root.iterdir()}
    assert readable["7.md"] == "redacted" and len(folder.texts()) == 21
    assert "0.md" not in folder.texts(1, [])
    closed = {row["key"] for row in folder.dataset().stream_changes(1) if not len(row["acl"])}
    assert closed >= {file.name for file in files[:7]}
    fill(folder)
    assert len(folder.texts(principals=[])) == len(public_in_version(folder)) == 21 and not folder.faults()


@pytest.mark.parametrize("how", ["renamed", "edited"])
def test_a_move_into_a_private_folder_is_no_deletion(folder, how):
    files = fill(folder)
    (private := folder.root / "private").mkdir(0o700)
    for file in files[:7]:
        moved = file.rename(private / (f"old-{file.name}" if how == "renamed" else file.name))
        if how == "edited":
            moved.write_text("edited")
    assert folder.sync().status == "completed"
    assert set(folder.texts(principals=[])) == public_in_version(folder) == {file.name for file in files[7:]}
    assert len(folder.texts()) == 12 and not has_changes(folder.home.open(), "notes")


def test_a_move_into_a_folder_that_cannot_be_listed_is_no_deletion(folder, monkeypatch):
    files = fill(folder)
    (folder.root / "private").mkdir(0o700)
    for file in files[:7]:
        file.rename(folder.root / "private" / file.name)
    monkeypatch.setattr("rara_assets.connectors.folder_walk.MAX_DEPTH", 0)  # root can list any mode
    assert folder.sync().status == "quarantined"
    assert set(folder.texts()) == {file.name for file in files[7:]}


def test_a_change_of_metadata_alone_publishes(fake, monkeypatch):
    fake.source.upsert("a.md", "text", metadata={"owner": "alice"})
    fake.sync()
    fake.source.upsert("a.md", "text", metadata={"owner": "bob"})
    assert "parsed" not in fake.sync().counts
    assert [row["metadata"] for row in fake.dataset().stream_changes(1)] == [{"owner": "bob"}]

    # Neither the fingerprint nor the revision tells of this one.
    monkeypatch.setattr(FakeConnector, "read", lambda *_: Content(b"text", {"owner": "carol"}, "r2"))
    fake.sync(refetch=True)
    assert [row["metadata"] for row in fake.chunks(3)] == [{"owner": "carol"}]
    assert "raw_saved" not in fake.sync(refetch=True).counts
    assert fake.dataset().version == 3 and not fake.faults()


def test_the_acl_setting_applies_while_the_source_is_down(folder):
    folder.configure(acl=["group:staff"])
    fill(folder, 1)
    away = folder.root.rename(folder.root.with_name("away"))
    folder.configure(acl=["group:hr"])
    assert has_changes(folder.home.open(), "notes")
    with pytest.raises(UnavailableError):
        folder.sync()
    assert [row["acl"] for row in folder.dataset().stream_changes(1)] == [BOTH]
    assert not folder.texts(1, ["group:staff"]) and not folder.texts(2, ["group:hr"])

    del folder.settings["acl"]
    folder.configure()
    with pytest.raises(UnavailableError):
        folder.sync()
    assert [row["acl"] for row in folder.chunks()] == [()]
    away.rename(folder.root)
    folder.sync()
    assert folder.texts(principals=[]) and not folder.faults()


def test_wider_access_waits_for_a_listing(folder):
    folder.configure(acl=["group:hr"])
    fill(folder, 2)
    away = folder.root.rename(folder.root.with_name("away"))
    folder.configure(acl=["public"], exclude=["0.md"])
    with pytest.raises(UnavailableError):
        folder.sync()
    assert not folder.texts(principals=[]) and not public_in_version(folder)
    away.rename(folder.root)
    folder.sync()
    assert list(folder.texts(principals=[])) == ["1.md"]


def test_removing_acl_closes_a_dataset_whose_release_recorded_no_permissions(folder):
    folder.configure(acl=["public"])
    folder.write("private.md", "text", 0o600)
    folder.sync()
    folder.home.execute("UPDATE document_sources SET permissions = ''")
    assert folder.texts(principals=[])
    shutil.rmtree(folder.root)
    del folder.settings["acl"]
    folder.configure()
    assert not folder.texts(principals=[])
    with pytest.raises(UnavailableError):
        folder.sync()
    assert not folder.texts(principals=[]) and not public_in_version(folder)


def test_a_rule_takes_every_spelling_that_exclude_takes(folder):
    spellings = {
        f"{folder.root}/a/**": "a",
        "{b,c}/**": "c",
        "[old] hr/**": "[old] hr",
        "İK/**": "ik",
        "STRASSE/": "Straße",
        "#d\\pay.md": "#d",
        f"{folder.root.name}/e/": "e",
    }
    for name in (*spellings.values(), "open"):
        (folder.root / name).mkdir()
        folder.write(f"{name}/pay.md", "text")
    with_rules(folder, {pattern: ["group:hr"] for pattern in spellings}, acl=["public"])
    folder.sync()
    assert list(folder.texts(principals=[])) == ["open/pay.md"]
    assert len(folder.texts(principals=["group:hr"])) == 8


def test_a_second_reading_of_a_rule_lets_nobody_in(tmp_path):
    table = {"path": "docs", "acl": ["group:hr"], "acl_rules": {"docs/open/": ["public"]}}
    permissions = parse_settings("folder", table).permissions(tmp_path)
    assert [permissions.of(key, ()) for key in ("docs/open/a.md", "open/a.md")] == [PUBLIC, HR]


def test_the_first_sync_after_a_restore_ends_the_old_version_numbers(make_home, tmp_path):
    (source := tmp_path / "source").mkdir()
    (source / "a.md").write_text("text")
    lost = Lane(make_home(), "folder", path=str(source))
    lost.sync()
    lost.home.rara("backup", tmp_path / "backup")
    home = make_home("restored", ready=False)
    home.rara("restore", tmp_path / "backup")
    restored = Lane(home, "folder", path=str(source))
    assert has_changes(home.open(), "notes")
    home.rara("sync", "notes")
    assert "start again" in home.rara("dataset", "changes", "notes", "--since", 1, exit_code=2).stderr
    assert not has_changes(home.open(), "notes") and not restored.faults()


def test_rules_apply_offline_and_outlast_a_rebuild_from_raw(folder, make_home):
    decomposed = unicodedata.normalize("NFD", "Gehälter")
    (folder.root / decomposed).mkdir(0o755)
    folder.write(f"{decomposed}/a.md", "pay")
    folder.configure(acl=["group:staff"])
    fill(folder, 1)
    shutil.rmtree(folder.root)
    rules = {"gehälter/**": ["group:hr"], "legl/**": ["group:legal"]}
    with_rules(folder, rules)
    with pytest.raises(UnavailableError):
        folder.sync()
    assert "'legl/**' of acl_rules matches no document" in str(folder.home.json("failures")[0]["log"])

    rebuilt = Lane(make_home("rebuilt"), "folder")
    with_rules(rebuilt, rules, acl=["group:staff"])
    shutil.copytree(folder.home.root / "data/raw", rebuilt.home.root / "data/raw")
    rebuilt.home.rara("rebuild", exit_code=1)
    rebuilt.sync(stages=list(DocumentStage)[1:])
    for lane in (folder, rebuilt):
        assert [row["acl"] for row in lane.chunks()] == [(("notes/group:staff",),), BOTH]


OWNER = (("user:owner",),)
HR, BOARD, STAFF = ((("group:" + name,),) for name in ("hr", "board", "staff"))


@pytest.mark.parametrize(
    ("connector", "acl", "key", "own", "expected"),
    [
        ("folder", ["group:staff"], "a.md", OWNER, STAFF),
        ("folder", ["group:staff"], "HR/deep/a.md", OWNER, HR),
        ("folder", ["group:staff"], "hr/board/deep/a.md", OWNER, BOARD + HR),
        ("folder", ["group:staff"], "hr/open/a.md", OWNER, HR),
        ("folder", None, "hr/a.md", OWNER, HR + OWNER),
        ("folder", None, "hr/a.md", (), ()),
        ("folder", None, "hrm/a.md", PUBLIC, PUBLIC),
        ("git", None, "hr/a.md", (), HR),
        ("git", None, "a.md", (), ()),
    ],
)
def test_a_reader_must_pass_every_rule_that_matches(connector, acl, key, own, expected):
    rules = {"./hr/**": ["group:hr"], "hr/board/*": ["Group: board"], "hr/open/": ["public"]}
    settings = parse_settings(connector, {"path": "x", "acl": acl, "acl_rules": rules})
    assert settings.permissions().of(key, own) == expected


@pytest.mark.parametrize(
    "rules",
    [
        *({pattern: ["group:hr"]} for pattern in ("", "!hr/**", "../hr", "C:/hr", "acl")),
        *({"hr/**": readers} for readers in (["hr"], "group:hr", {"md": ["group:hr"]})),
    ],
)
def test_a_rule_that_cannot_be_meant_is_refused(rules):
    parse_settings("folder", {"path": "x", "acl_rules": {"hr/**": ["group:hr"]}})
    with pytest.raises(UsageError):
        parse_settings("folder", {"path": "x", "acl_rules": rules})


class BareConnector(Connector):
    """A plug-in that knows neither of the settings' permissions nor of skipping."""

    settings_type = FakeSettings

    def pages(self, request):
        held, now, records = request.held(), datetime.now(UTC), []
        for key, content in {"hr/a.md": b"pay", "b.md": b"open", "logo.png": b"\x89PNG\0"}.items():
            if key not in held or held[key].revision is None:
                records.append(SourceChange(key, Operation.UPSERT, "1", now, PUBLIC, content))
            elif held[key].acl != PUBLIC:
                records.append(SourceChange(key, Operation.ACL_CHANGE, "1", now, PUBLIC))
        yield Page(tuple(records), SourceCursor())

    def has_changes(self, cursor, held):
        return True


def test_rules_and_skipping_hold_for_a_plug_in_on_the_bare_port(home, monkeypatch):
    monkeypatch.setattr(registry, "_plug_ins", lambda: {"bare": f"{__name__}:BareConnector"})
    lane = Lane(home, "bare", script="unused")
    with_rules(lane, {"hr/**": ["group:hr"]})
    assert lane.sync().counts["skipped"] == 1 and not lane.sync().counts
    assert list(lane.texts(principals=[])) == ["b.md"] and len(lane.texts(principals=["group:hr"])) == 2


def test_a_revocation_is_published_though_one_document_fails_every_sync(folder, monkeypatch):
    files = fill(folder, 2)
    files[0].chmod(0o600)
    folder.write("poison.md", "text")
    monkeypatch.setattr(FolderConnector, "read", lambda *_: Content(b"text", {"note": "\udc80"}))
    for _ in range(2):
        with pytest.raises(TerminalError, match="surrogate"):
            folder.sync()
    assert public_in_version(folder) == {"1.md"}


def test_what_the_check_refuses_is_never_readable_and_is_tried_again(fake):
    def refuse(connection):
        assert connection.execute("SELECT max(version) FROM dataset_versions").fetchone() == (2,)
        assert fake.dataset().version == 1
        raise ContractError("Refused.")

    fake.source.upsert("a.md", "one")
    fake.sync()
    fake.source.upsert("a.md", "two")
    with pytest.raises(ContractError, match="Refused"):
        fake.sync(check=refuse)
    assert fake.texts() == {"a.md": "one"} and has_changes(fake.home.open(), "notes")
    fake.sync()
    assert fake.texts(2) == {"a.md": "two"}


def test_a_lease_taken_under_a_clock_that_ran_ahead_is_not_waited_for(fake):
    with fake.run() as frozen:
        fake.home.execute(
            """INSERT INTO document_sources (source, state, run_id, lease_expires_at)
               VALUES ('notes', 'syncing', %s, now() + '30 days')""",
            [frozen.run_id],
        )
        assert has_changes(fake.home.open(), "notes")
