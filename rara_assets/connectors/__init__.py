"""What is particular to each source of documents, behind one port."""

from rara_assets.connectors.feed import CursorExpiredError, Event, FeedConnector
from rara_assets.connectors.listing import (
    Content,
    Entry,
    Listing,
    ListingConnector,
    MassDeletionError,
    ShutOutError,
)
from rara_assets.connectors.permissions import NOBODY, PUBLIC, Acl, all_of, allows, any_of, parse_principal
from rara_assets.connectors.port import (
    Connector,
    ConnectorContext,
    ConnectorSettings,
    Held,
    LoadHeld,
    Note,
    Operation,
    Page,
    Record,
    SourceChange,
    SourceCursor,
    SyncRequest,
    held_after,
    remember,
)
from rara_assets.connectors.registry import connector_names, connector_type, open_connector, parse_settings
from rara_assets.connectors.selection import Selection, TreeSettings

__all__ = [
    "NOBODY",
    "PUBLIC",
    "Acl",
    "Connector",
    "ConnectorContext",
    "ConnectorSettings",
    "Content",
    "CursorExpiredError",
    "Entry",
    "Event",
    "FeedConnector",
    "Held",
    "Listing",
    "ListingConnector",
    "LoadHeld",
    "MassDeletionError",
    "Note",
    "Operation",
    "Page",
    "Record",
    "Selection",
    "ShutOutError",
    "SourceChange",
    "SourceCursor",
    "SyncRequest",
    "TreeSettings",
    "all_of",
    "allows",
    "any_of",
    "connector_names",
    "connector_type",
    "held_after",
    "open_connector",
    "parse_principal",
    "parse_settings",
    "remember",
]
