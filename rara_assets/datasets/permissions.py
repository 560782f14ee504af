"""A dataset's ACLs: how they are stored, how they leave RARA, and how the settings narrow them."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rara_assets.connectors import PUBLIC, Held, Record
from rara_assets.connectors.permissions import EVERYONE, Acl, Permissions, all_of, parse_principal
from rara_assets.connectors.port import acl_change
from rara_assets.contracts.errors import UsageError
from rara_assets.datasets.document_sources import Source
from rara_assets.home.settings import DocumentSource

_REMEMBERED = 4096
_UNKNOWN = Permissions(PUBLIC)


@lru_cache(_REMEMBERED)
def encode(acl: Acl) -> str:
    return msgspec.json.encode(acl).decode()


@lru_cache(_REMEMBERED)
def decode(stored: str) -> Acl:
    acl: Acl = msgspec.json.decode(stored, type=Acl)
    return acl


@lru_cache(_REMEMBERED)
def qualified(source: str, stored: str) -> Acl:
    """Return the ACL with each principal as `SOURCE/KIND:NAME`, so that sources can share an index."""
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
    """Parse and qualify a reader's principals. One that names no source is this source's."""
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
    """Return the source's permissions as pages and the catalog record them."""
    return msgspec.json.encode(source.settings.permissions()).decode()


def are_pending(source: DocumentSource, state: Source) -> bool:
    """Tell whether the settings give permissions that no sync has applied yet."""
    return encoded(source) != state.permissions and not _has_old_unchanged_settings(source, state)


def limits(source: DocumentSource, state: Source, home: Path | None = None) -> Callable[[str], Acl] | None:
    """Return, by key, an ACL that a reader must pass beside the held one. None once a sync has applied it."""
    if not are_pending(source, state):
        return None
    wanted = source.settings.permissions(home)
    # Releases up to 0.2.1 recorded no permissions, so the held ACLs may come from an `acl` that is now gone.
    earlier = msgspec.json.decode(state.permissions, type=Permissions) if state.permissions else _UNKNOWN
    return partial(wanted.limit, earlier=replace(earlier, roots=wanted.roots))


def _has_old_unchanged_settings(source: DocumentSource, state: Source) -> bool:
    """Tell whether a cursor of 0.2.1 or earlier, which begins with a digest of the settings, fits these."""
    digest = sha256(
        repr(source.settings).replace("acl_rules={}, ", "").replace("'acl_rules': {}, ", "").encode()
    )
    return not state.permissions and state.cursor_state.startswith(digest.hexdigest()[:16])


def revocations(held: Mapping[str, Held], limit: Callable[[str], Acl]) -> list[Record]:
    return [
        acl_change(key, narrowed)
        for key, known in held.items()
        if known.acl and (narrowed := all_of(known.acl, limit(key))) != known.acl
    ]
