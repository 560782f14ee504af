"""The conformance suite for connectors. It needs pytest.

class TestMine(ConnectorConformance):
    @pytest.fixture
    def harness(self, tmp_path):
        return MyHarness(tmp_path)
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping
from contextlib import AbstractContextManager, closing
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from types import MappingProxyType
from typing import Any

import pytest

from rara_assets.connectors import (
    Acl,
    Connector,
    Held,
    MassDeletionError,
    Operation,
    Page,
    SourceChange,
    SourceCursor,
    SyncRequest,
    allows,
    remember,
)
from rara_assets.contracts.errors import RetriableError

MAX_CURSOR_CHARACTERS = 4_096
MAX_PAGES = 10_000


class Harness(ABC):
    """Changes a real source, which starts empty, and opens the connector on it."""

    reader = "user:reader"  # can read every document until `revoke`

    @abstractmethod
    def connector(self) -> Connector[Any]:
        """Build a new connector, as a new process would."""

    @abstractmethod
    def put(self, name: str, content: bytes) -> None:
        """Add or edit a document. A name looks like `notes/a.txt`."""

    @abstractmethod
    def delete(self, name: str) -> None: ...

    @abstractmethod
    def revoke(self, name: str) -> None:
        """Take the document from `reader`. Other documents may be taken with it."""

    @abstractmethod
    def outage(self) -> AbstractContextManager[object]:
        """Make the source unreachable inside this block."""

    def expire(self, cursor: SourceCursor) -> SourceCursor:
        """Make the source forget this cursor, or return one that it does not know."""
        return SourceCursor("expired", "expired")

    def key(self, name: str) -> str:
        """Return the key that the connector gives the document."""
        return name


@dataclass
class MemoryLane:
    """The least that a lane does: it commits pages, and checks each against the port's rules."""

    cursor: SourceCursor = field(default_factory=SourceCursor)
    held: dict[str, Held] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)

    def request(self, **bounds: Any) -> SyncRequest:
        return SyncRequest(
            cursor=self.cursor,
            held=lambda: MappingProxyType(self.held),
            held_for=self.held.get,
            may_hold_problems=bool(self.problems()),
            **bounds,
        )

    def commit_pages(self, connector: Connector[Any], **bounds: Any) -> Generator[Page, None, None]:
        request = self.request(**bounds)
        with connector, closing(connector.pages(request)) as pages:
            for number, page in enumerate(pages):
                assert number < MAX_PAGES, "the pages never end"
                _check_bounds(page, request)
                for record in page.records:
                    if isinstance(record, SourceChange):
                        self._apply(record)
                    remember(self.held, record)
                self.cursor = page.cursor
                yield page

    def sync(self, connector: Connector[Any], **bounds: Any) -> list[SourceChange]:
        return [change for page in self.commit_pages(connector, **bounds) for change in page.changes]

    def has_changes(self, connector: Connector[Any]) -> bool:
        with connector:
            return connector.has_changes(self.cursor, self.request().held)

    def documents(self) -> dict[str, tuple[bytes, str | None, Acl]]:
        return {
            key: (data, self.held[key].revision, self.held[key].acl) for key, data in self.contents.items()
        }

    def problems(self) -> dict[str, str]:
        return {key: known.problem for key, known in self.held.items() if known.problem}

    def _apply(self, change: SourceChange) -> None:
        key = change.key
        assert key and change.revision, "a change needs a key and a revision"
        assert change.observed_at.tzinfo is not None, "observed_at needs a time zone"
        if change.operation is Operation.UPSERT:
            assert change.content is not None and change.media_type, f"the upsert of {key} has no content"
            if key in self.contents:
                assert change.acl == self.held[key].acl, f"an ACL change of {key} is folded into an upsert"
                assert change.revision != self.held[key].revision, f"a revision of {key} is given twice"
            self.contents[key] = change.content
            return
        assert change.content is None, f"the {change.operation} of {key} carries content"
        assert key in self.contents, f"{change.operation} of {key}, which is not held"
        if change.operation is Operation.DELETE:
            del self.contents[key]


def _check_bounds(page: Page, request: SyncRequest) -> None:
    sizes = [len(change.content) for change in page.changes if change.content]
    assert len(page.records) <= request.max_records, "a page has more records than were asked for"
    assert len(sizes) < 2 or sum(sizes) <= request.max_bytes, "a page has more bytes than were asked for"
    assert len(page.cursor.revision + page.cursor.state) <= MAX_CURSOR_CHARACTERS, "the cursor is not small"


class Scenario:
    """A harness, a lane that syncs from it, and what that lane ought to end up with."""

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.lane = MemoryLane()
        self.expected: dict[str, bytes] = {}

    def put(self, documents: Mapping[str, bytes]) -> None:
        for name, content in documents.items():
            self.harness.put(name, content)
            self.expected[self.harness.key(name)] = content

    def delete(self, *names: str) -> None:
        for name in names:
            self.harness.delete(name)
            del self.expected[self.harness.key(name)]

    def start_with(self, count: int) -> None:
        self.put({f"{number}.txt": b"text %d" % number for number in range(count)})
        self.sync()

    def change_in_every_way(self) -> None:
        """Make one change of every kind. Call it after `start_with(3)`."""
        self.put({"0.txt": b"edited", "new/a.txt": b"new"})
        self.delete("1.txt")
        self.harness.revoke("2.txt")

    def sync(self, lane: MemoryLane | None = None, **bounds: Any) -> list[tuple[str, Operation]]:
        lane = lane or self.lane
        changes = lane.sync(self.harness.connector(), **bounds)
        assert lane.contents == self.expected, "the lane does not hold what the source does"
        return [(change.key, change.operation) for change in changes]

    def operations_on(self, name: str) -> list[Operation]:
        return [operation for key, operation in self.sync() if key == self.harness.key(name)]

    def can_read(self, name: str) -> bool:
        return allows(self.lane.held[self.harness.key(name)].acl, [self.harness.reader])

    def has_changes(self) -> bool:
        return self.lane.has_changes(self.harness.connector())


class ConnectorConformance:
    """Subclass it under a name that begins with `Test`, and give it a `harness` fixture."""

    @pytest.fixture
    def scenario(self, harness: Harness) -> Scenario:
        return Scenario(harness)

    def test_content_arrives_exactly(self, scenario: Scenario) -> None:
        scenario.put(
            {"a b/한글 100%.txt": "한글\r\n".encode("cp949"), "empty.txt": b"", "x.pdf": bytes(range(256))}
        )
        assert [operation for _, operation in scenario.sync()] == [Operation.UPSERT] * 3

    def test_pages_keep_to_their_bounds(self, scenario: Scenario) -> None:
        scenario.put(
            {f"{number}.txt": b"%d" % number * size for number, size in enumerate([40, 40, 500, 40, 40])}
        )
        scenario.sync(MemoryLane(), max_records=2)
        scenario.sync(MemoryLane(), max_bytes=100)

    def test_page_size_does_not_change_the_result(self, scenario: Scenario) -> None:
        scenario.start_with(3)
        scenario.change_in_every_way()
        results = []
        for max_records in (1, 2, 1_000):
            lane = deepcopy(scenario.lane)
            results.append((sorted(scenario.sync(lane, max_records=max_records)), lane.documents()))
        assert results[0] == results[1] == results[2], "the page size changes the result"

    def test_no_change_gives_nothing(self, scenario: Scenario) -> None:
        scenario.start_with(2)
        assert not scenario.has_changes(), "has_changes is true after a full sync"
        assert scenario.sync() == [], "a rerun gives changes"

    def test_has_changes_sees_each_kind(self, scenario: Scenario) -> None:
        scenario.start_with(2)
        changes: list[Callable[[], None]] = [
            lambda: scenario.put({"new.txt": b"new"}),
            lambda: scenario.put({"0.txt": b"text 9"}),
            lambda: scenario.delete("1.txt"),
            lambda: scenario.harness.revoke("0.txt"),
        ]
        for change in changes:
            change()
            assert scenario.has_changes(), "has_changes misses a change"
            assert scenario.sync()

    def test_a_page_that_was_not_committed_comes_again(self, scenario: Scenario) -> None:
        scenario.start_with(3)
        scenario.change_in_every_way()
        lost = scenario.sync(deepcopy(scenario.lane))
        assert scenario.sync() == lost, "a retry gives other changes"

    def test_an_outage_is_retriable_and_deletes_nothing(self, scenario: Scenario) -> None:
        scenario.start_with(3)
        scenario.change_in_every_way()
        with scenario.harness.outage(), pytest.raises(RetriableError):
            scenario.lane.sync(scenario.harness.connector(), allow_deletes=True)
        assert scenario.harness.key("0.txt") in scenario.lane.contents, "an outage deleted a document"
        scenario.sync()

    def test_resumes_from_every_cursor(self, scenario: Scenario) -> None:
        scenario.put({f"{number}.txt": b"text %d" % number for number in range(3)})
        self._resume_everywhere(scenario)
        scenario.change_in_every_way()
        self._resume_everywhere(scenario)

    def test_a_change_between_pages_is_not_lost(self, scenario: Scenario) -> None:
        scenario.put({f"{number}.txt": b"text %d" % number for number in range(1, 5)})
        pages = scenario.lane.commit_pages(scenario.harness.connector(), max_records=1)
        next(pages)
        scenario.put({"0.txt": b"sorts first", "1.txt": b"edited", "4.txt": b"edited"})
        scenario.delete("3.txt")
        list(pages)
        scenario.sync()

    def test_an_expired_cursor_loses_nothing(self, scenario: Scenario) -> None:
        scenario.start_with(3)
        scenario.change_in_every_way()
        scenario.lane.cursor = scenario.harness.expire(scenario.lane.cursor)
        assert scenario.has_changes(), "has_changes misses changes behind an expired cursor"
        self._resume_everywhere(scenario)
        assert not scenario.can_read("2.txt"), "an ACL change was lost"

    def test_deletes_one_of_two_equal_documents(self, scenario: Scenario) -> None:
        scenario.put({"a.txt": b"same", "b.txt": b"same"})
        scenario.sync()
        scenario.delete("a.txt")
        assert scenario.sync() == [(scenario.harness.key("a.txt"), Operation.DELETE)]

    def test_a_deleted_document_can_come_back(self, scenario: Scenario) -> None:
        scenario.start_with(2)
        scenario.delete("0.txt")
        scenario.sync()
        scenario.put({"0.txt": b"text 0"})
        assert scenario.operations_on("0.txt") == [Operation.UPSERT]
        scenario.delete("0.txt")
        scenario.put({"0.txt": b"between two syncs"})
        scenario.sync()

    def test_an_acl_change_is_its_own_record(self, scenario: Scenario) -> None:
        scenario.start_with(2)
        assert scenario.can_read("0.txt"), "the harness's reader cannot read a new document"
        scenario.harness.revoke("0.txt")
        assert scenario.operations_on("0.txt") == [Operation.ACL_CHANGE]
        assert not scenario.can_read("0.txt"), "the revoked reader can still read"

    def test_an_edit_with_an_acl_change_gives_both(self, scenario: Scenario) -> None:
        scenario.start_with(2)
        scenario.put({"0.txt": b"edited"})
        scenario.harness.revoke("0.txt")
        operations = scenario.operations_on("0.txt")
        assert set(operations) == {Operation.ACL_CHANGE, Operation.UPSERT}, operations
        assert operations.count(Operation.UPSERT) == 1, operations
        assert not scenario.can_read("0.txt"), "the revoked reader can still read"

    def test_a_listing_does_not_empty_the_source_unasked(self, scenario: Scenario) -> None:
        scenario.start_with(2)
        scenario.delete("0.txt", "1.txt")
        scenario.lane.cursor = scenario.harness.expire(scenario.lane.cursor)
        with pytest.raises(MassDeletionError):
            scenario.lane.sync(scenario.harness.connector(), max_records=1)
        assert len(scenario.lane.contents) == 2, "deletes came before the guard"
        scenario.sync(allow_deletes=True)

    def test_a_random_history_with_crashes(self, scenario: Scenario) -> None:
        chance = random.Random(7)
        scenario.start_with(1)
        for step in range(16):
            name = f"random/{chance.randrange(4)}.txt"
            if scenario.harness.key(name) in scenario.expected and chance.random() < 0.4:
                scenario.delete(name)
            else:
                scenario.put({name: b"version %d" % chance.randrange(3)})
            if step % 3 == 0:
                _crash_after(chance.randrange(1, 3), scenario.lane, scenario.harness)
        scenario.sync()

    def _resume_everywhere(self, scenario: Scenario) -> None:
        start = deepcopy(scenario.lane)
        pages = list(scenario.lane.commit_pages(scenario.harness.connector(), max_records=1))
        assert scenario.lane.contents == scenario.expected, "the lane does not hold what the source does"
        total = sum(len(page.changes) for page in pages)
        for count in range(1, len(pages) + 1):
            lane = deepcopy(start)
            before = _crash_after(count, lane, scenario.harness)
            assert before + len(scenario.sync(lane)) == total, "a resume loses or repeats changes"
            assert lane.documents() == scenario.lane.documents(), "a resume differs from a clean run"


def _crash_after(count: int, lane: MemoryLane, harness: Harness) -> int:
    """Commit so many pages of one record, stop, and return the number of changes."""
    with closing(lane.commit_pages(harness.connector(), max_records=1)) as pages:
        return sum(len(page.changes) for page in islice(pages, count))
