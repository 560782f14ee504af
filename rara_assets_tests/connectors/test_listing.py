"""What `ListingConnector` does for a connector whose `is_current` knows only its own source."""

import pytest

from rara_assets.connectors import (
    NOBODY,
    PUBLIC,
    ConnectorContext,
    Content,
    Entry,
    Listing,
    ListingConnector,
    Selection,
    ShutOutError,
    SourceCursor,
    TreeSettings,
    any_of,
)


class Wiki:
    def __init__(self):
        self.pages = {"a.md": b"a", "b.md": b"b"}
        self.edit = 1
        self.listings = 0
        self.is_shut = False

    def newest_edit(self):
        if self.is_shut:
            raise ShutOutError("The wiki shuts us out.")
        return self.edit


@pytest.fixture
def wiki():
    return Wiki()


@pytest.fixture
def connector(wiki, tmp_path):
    class WikiConnector(ListingConnector[TreeSettings]):
        def is_current(self, cursor):
            return int(cursor.state) == wiki.newest_edit()

        def list_documents(self, held):
            cursor, selection = SourceCursor(state=str(wiki.newest_edit())), Selection(self.settings)
            wiki.listings += 1
            taken = filter(selection.takes, wiki.pages)
            return Listing([Entry(key, wiki.pages[key].hex(), PUBLIC) for key in taken], cursor)

        def read(self, entry):
            return Content(wiki.pages[entry.key])

    context = ConnectorContext(home=tmp_path, cache=tmp_path / "cache")
    return lambda **settings: WikiConnector(TreeSettings(**settings), context)


@pytest.fixture(autouse=True)
def _synced(connector, lane):
    lane.cursor = SourceCursor(state="0")
    lane.sync(connector())


def test_an_unchanged_source_is_not_listed(wiki, connector, lane):
    assert not lane.has_changes(connector()) and lane.sync(connector()) == [] and wiki.listings == 1


def test_new_settings_apply_though_the_source_is_as_it_was(connector, lane):
    settings = {"acl": ("group:staff",), "exclude": "b.md"}
    assert lane.has_changes(connector(**settings))
    lane.sync(connector(**settings))
    assert {key: known.acl for key, known in lane.held.items()} == {"a.md": any_of("group:staff")}


@pytest.mark.parametrize("cursor", [SourceCursor(), SourceCursor(state="1")])
def test_a_cursor_that_no_complete_sync_left_is_not_trusted(wiki, connector, lane, cursor):
    lane.cursor = cursor
    del wiki.pages["b.md"]
    lane.sync(connector())
    assert list(lane.contents) == ["a.md"]


def test_being_shut_out_while_asking_revokes(wiki, connector, lane):
    wiki.is_shut = True
    assert lane.has_changes(connector())
    with pytest.raises(ShutOutError):
        lane.sync(connector())
    assert {known.acl for known in lane.held.values()} == {NOBODY}
    wiki.is_shut = False
    lane.sync(connector())
    assert {known.acl for known in lane.held.values()} == {PUBLIC}
