"""The suite has to fail for connectors with the faults that it is there to find."""

import pytest
from msgspec.structs import replace

from rara_assets.connectors import Operation, Page, SourceCursor
from rara_assets.contracts.errors import RetriableError
from rara_assets.testing.conformance import ConnectorConformance, Scenario
from rara_assets.testing.fake_connector import FakeConnector
from rara_assets_tests.connectors.harnesses import FakeHarness


def without(operation):
    class Drops(FakeConnector):
        def pages(self, request):
            for page in super().pages(request):
                yield Page(
                    tuple(each for each in page.changes if each.operation is not operation), page.cursor
                )

    return Drops


def asking(**overrides):
    class Overrides(FakeConnector):
        def pages(self, request):
            return super().pages(replace(request, **overrides))

    return Overrides


class CursorRunsAhead(FakeConnector):
    def pages(self, request):
        pages = list(super().pages(request))
        yield from (replace(page, cursor=pages[-1].cursor) for page in pages)


class LosesARecordAtPageEnds(FakeConnector):
    def pages(self, request):
        yield from (
            replace(page, records=page.records[: request.max_records - 1]) for page in super().pages(request)
        )


class ForgetsDeletesOnExpiry(FakeConnector):
    def _compare_listing(self, listing, held):
        return self._compare(listing.entries, [], held, listing.cursor.revision)


class KeepsItsOwnCursor(FakeConnector):
    def pages(self, request):
        saved = self.context.home / "cursor"
        if saved.exists():
            request = replace(request, cursor=SourceCursor(state=saved.read_text()))
        for page in super().pages(request):
            saved.write_text(page.cursor.state)
            yield page


class SwallowsOutages(FakeConnector):
    def pages(self, request):
        try:
            yield from super().pages(request)
        except RetriableError:
            return


class KeepsAListingInItsCursor(FakeConnector):
    def pages(self, request):
        yield from (
            replace(page, cursor=SourceCursor("r", "key," * 2_000)) for page in super().pages(request)
        )


class NeverHasChanges(FakeConnector):
    def has_changes(self, cursor, held):
        return False


class AlwaysHasChanges(FakeConnector):
    def has_changes(self, cursor, held):
        return True


class RewritesLineEnds(FakeConnector):
    def read(self, entry):
        content = super().read(entry)
        return replace(content, data=content.data.replace(b"\r\n", b"\n"))


class JumpsToTheEnd(FakeConnector):
    def pages(self, request):
        yield from super().pages(request)
        yield Page((), self._stamped(self.list_documents({}).cursor))


@pytest.mark.parametrize(
    ("broken", "test"),
    [
        (without(Operation.DELETE), "test_deletes_one_of_two_equal_documents"),
        (without(Operation.DELETE), "test_a_deleted_document_can_come_back"),
        (without(Operation.ACL_CHANGE), "test_an_acl_change_is_its_own_record"),
        (without(Operation.ACL_CHANGE), "test_an_edit_with_an_acl_change_gives_both"),
        (asking(max_records=1_000), "test_pages_keep_to_their_bounds"),
        (asking(max_bytes=1 << 30), "test_pages_keep_to_their_bounds"),
        (asking(allow_deletes=True), "test_a_listing_does_not_empty_the_source_unasked"),
        (asking(cursor=SourceCursor(), held=dict), "test_no_change_gives_nothing"),
        (CursorRunsAhead, "test_resumes_from_every_cursor"),
        (CursorRunsAhead, "test_a_random_history_with_crashes"),
        (LosesARecordAtPageEnds, "test_page_size_does_not_change_the_result"),
        (ForgetsDeletesOnExpiry, "test_an_expired_cursor_loses_nothing"),
        (SwallowsOutages, "test_an_outage_is_retriable_and_deletes_nothing"),
        (KeepsItsOwnCursor, "test_a_page_that_was_not_committed_comes_again"),
        (KeepsAListingInItsCursor, "test_content_arrives_exactly"),
        (NeverHasChanges, "test_has_changes_sees_each_kind"),
        (AlwaysHasChanges, "test_no_change_gives_nothing"),
        (RewritesLineEnds, "test_content_arrives_exactly"),
        (JumpsToTheEnd, "test_a_change_between_pages_is_not_lost"),
    ],
)
def test_the_suite_catches(tmp_path, broken, test):
    harness = FakeHarness(tmp_path)
    sound = harness.connector()
    harness.connector = lambda: broken(sound.settings, sound.context)
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        getattr(ConnectorConformance(), test)(Scenario(harness))
