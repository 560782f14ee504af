"""Applies the permissions of `rara.toml` to the documents that are held, without calling the source."""

from collections.abc import Callable, Mapping
from functools import partial

import msgspec

from rara_assets.catalog.document_sources import Source
from rara_assets.connectors import NOBODY, Acl, Held, Record, all_of
from rara_assets.connectors.permissions import Permissions
from rara_assets.connectors.port import acl_change
from rara_assets.home.documents import DocumentSource


def encoded(source: DocumentSource) -> str:
    """The source's permissions as pages and the catalog record them. Empty if the settings give none."""
    permissions = source.settings.permissions()
    return "" if permissions == Permissions() else msgspec.json.encode(permissions).decode()


def limits(source: DocumentSource, state: Source) -> Callable[[str], Acl] | None:
    """Give, by key, an ACL that a reader must pass beside the held one. None once a sync has applied it."""
    if encoded(source) == state.permissions:
        return None
    earlier = msgspec.json.decode(state.permissions or "{}", type=Permissions)
    return partial(source.settings.permissions().limit, earlier=earlier)


def revocations(held: Mapping[str, Held], limit: Callable[[str], Acl]) -> list[Record]:
    return [
        acl_change(key, narrowed)
        for key, known in held.items()
        if known.acl and (narrowed := all_of(known.acl, limit(key))) != known.acl
    ]


def grants(held: Mapping[str, Held], permissions: Permissions) -> list[Record]:
    """Let in whom the settings name. A document that is stale, or closed to all, waits for the source."""
    return [
        acl_change(key, acl)
        for key, known in held.items()
        if known.acl and not known.problem and (acl := permissions.of(key, NOBODY)) not in (NOBODY, known.acl)
    ]
