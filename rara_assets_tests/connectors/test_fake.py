import pytest

from rara_assets.connectors import CursorExpiredError, MassDeletionError, Operation, allows
from rara_assets.contracts.errors import BadObjectError, RefusedError, UnavailableError
from rara_assets.testing.conformance import ConnectorConformance
from rara_assets_tests.connectors.harnesses import FakeHarness


@pytest.fixture
def harness(tmp_path):
    return FakeHarness(tmp_path)


class TestFakeConforms(ConnectorConformance):
    pass


def fill(harness, count):
    for number in range(count):
        harness.put(f"{number}.txt", b"text")


@pytest.mark.parametrize(("terminal", "error"), [(False, UnavailableError), (True, RefusedError)])
def test_fails_on_the_scripted_page_then_resumes(harness, lane, terminal, error):
    fill(harness, 5)
    harness.source.fail_on_page(2, terminal=terminal)
    with pytest.raises(error, match="page 2"):
        lane.sync(harness.connector(), max_records=2)
    assert lane.cursor.revision == "r2"
    assert [change.key for change in lane.sync(harness.connector(), max_records=2)] == [
        "2.txt",
        "3.txt",
        "4.txt",
    ]


def test_a_cursor_that_expires_between_pages_falls_back_to_a_listing(harness, lane):
    fill(harness, 5)
    connector = harness.connector()
    events = connector.events

    def expiring(cursor):
        for number, event in enumerate(events(cursor)):
            if number == 3:
                harness.delete("0.txt")
                raise CursorExpiredError
            yield event

    connector.events = expiring
    lane.sync(connector, max_records=2)
    assert sorted(lane.contents) == ["1.txt", "2.txt", "3.txt", "4.txt"]
    assert not lane.has_changes(harness.connector())


def test_a_new_acl_setting_reaches_documents_that_the_feed_does_not_mention(harness, lane):
    fill(harness, 2)
    lane.sync(harness.connector())
    harness.settings["acl"] = ["group:staff"]
    assert lane.has_changes(harness.connector())
    assert [change.operation for change in lane.sync(harness.connector())] == [Operation.ACL_CHANGE] * 2
    assert not lane.has_changes(harness.connector())


def test_an_unreadable_revision_keeps_the_old_content_and_takes_the_new_acl(harness, lane):
    fill(harness, 2)
    lane.sync(harness.connector())
    harness.source.upsert("0.txt", "new", acl=[], problem="Locked.")
    harness.put("1.txt", b"new")
    lane.sync(harness.connector())
    assert lane.contents == {"0.txt": b"text", "1.txt": b"new"}
    assert lane.problems() == {"0.txt": "Locked."}
    assert not allows(lane.held["0.txt"].acl, [])


def test_an_edit_that_could_not_be_read_comes_with_the_next_sync_that_finds_no_event(harness, lane):
    def failing(entry):
        raise BadObjectError("Busy.")

    fill(harness, 1)
    lane.sync(harness.connector())
    harness.put("0.txt", b"new")
    connector = harness.connector()
    connector.read = failing
    (page,) = lane.commit_pages(connector)
    assert [note.problem for note in page.notes] == ["Busy."]
    assert list(lane.commit_pages(connector)) == []
    harness.put("1.txt", b"other")
    assert [change.key for change in lane.sync(harness.connector())] == ["1.txt"]
    lane.sync(harness.connector())
    assert (lane.contents["0.txt"], lane.problems()) == (b"new", {})
    assert not lane.has_changes(harness.connector())


def test_a_key_that_changes_again_before_its_page_is_durable(harness, lane):
    fill(harness, 1)
    lane.sync(harness.connector())
    harness.source.set_acl("0.txt", ["user:alice"])
    harness.source.set_acl("0.txt", ["public"])
    harness.put("1.txt", b"brief")
    harness.delete("1.txt")
    lane.sync(harness.connector())
    assert list(lane.contents) == ["0.txt"] and allows(lane.held["0.txt"].acl, [])


@pytest.mark.parametrize(
    ("documents", "deleted", "guarded"),
    [(1, 1, True), (9, 8, False), (9, 9, True), (10, 5, False), (10, 6, True)],
)
@pytest.mark.parametrize("max_records", [1, 100])
def test_the_mass_deletion_guard(harness, lane, documents, deleted, guarded, max_records):
    fill(harness, documents)
    lane.sync(harness.connector())
    for number in range(deleted):
        harness.delete(f"{number}.txt")
    harness.source.expire_cursors()
    if guarded:
        with pytest.raises(MassDeletionError, match=f"{deleted} of its {documents} .*--allow-deletes"):
            lane.sync(harness.connector(), max_records=max_records)
        assert len(lane.contents) == documents
    lane.sync(harness.connector(), max_records=max_records, allow_deletes=guarded)
    assert len(lane.contents) == documents - deleted


def test_a_guarded_listing_applies_acl_changes_and_is_not_worn_down_by_reruns(harness, lane):
    fill(harness, 10)
    lane.sync(harness.connector())
    for number in range(9):
        harness.delete(f"{number}.txt")
        harness.put(f"new-{number}.txt", b"other")
    harness.revoke("9.txt")
    harness.source.expire_cursors()
    for _ in range(2):
        with pytest.raises(MassDeletionError):
            lane.sync(harness.connector())
        assert len(lane.contents) == 19
        assert not allows(lane.held["9.txt"].acl, [])
