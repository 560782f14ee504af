"""A dataset's ACLs: how they are stored, how they leave RARA, and how the settings narrow them."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from hashlib import sha256

import msgspec

from rara_assets.connectors import NOBODY, Held, Record
from rara_assets.connectors.permissions import EVERYONE, Acl, Permissions, all_of, parse_principal
from rara_assets.connectors.port import acl_change
from rara_assets.contracts.errors import UsageError
from rara_assets.datasets.document_sources import Source
from rara_assets.home.settings import DocumentSource

_REMEMBERED = 4096


@lru_cache(_REMEMBERED)
def encode(acl: Acl) -> str:
    return msgspec.json.encode(acl).decode()


@lru_cache(_REMEMBERED)
def decode(stored: str) -> Acl:
    acl: Acl = msgspec.json.decode(stored, type=Acl)
    return acl


@lru_cache(_REMEMBERED)
def qualified(source: str, stored: str) -> Acl:
    """With each principal as `SOURCE/KIND:NAME`, which is safe to mix with those of other sources."""
    return tuple(tuple(_qualify(source, principal) for principal in gate) for gate in decode(stored))


@lru_cache(_REMEMBERED)
def acl_id(source: str, stored: str) -> str:
    """Return a flat name for an ACL. No two sources share one, not even for `public`."""
    return sha256(f"{source} {encode(decode(stored))}".encode()).hexdigest()[:32]


@lru_cache(_REMEMBERED)
def narrowed(stored: str, limit: Acl) -> str:
    """Return the ACL without the readers whom `limit` refuses. If it refuses none, the spelling stays."""
    acl = decode(stored)
    both = all_of(acl, limit)
    return stored if both == all_of(acl) else encode(both)


def reader(source: str, principals: Iterable[str]) -> list[str]:
    """Typed principals, qualified. One that names no source is this source's."""
    if isinstance(principals, str):
        raise UsageError(f"Give a list of principals, such as [{principals!r}].")
    found = []
    for typed in principals:
        own_source, principal = source, typed
        if "/" in typed.partition(":")[0]:
            own_source, principal = typed.split("/", 1)
        try:
            found.append(_qualify(own_source.strip(), parse_principal(principal)))
        except ValueError as error:
            raise UsageError(f"{error}.") from None
    return found


def _qualify(source: str, principal: str) -> str:
    return principal if principal == EVERYONE else f"{source}/{principal}"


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
