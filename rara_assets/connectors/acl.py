"""Who may read a document.

An ACL is a tuple of gates. A reader must pass every gate, and passes one by holding any principal that
it names. No rule denies, so naming fewer principals never shows more. An ACL with no gates lets nobody in.
Principals mean something only within their own source.
"""

from collections.abc import Iterable
from typing import TypeAlias

Acl: TypeAlias = tuple[tuple[str, ...], ...]

EVERYONE = "public"
PUBLIC: Acl = ((EVERYONE,),)
NOBODY: Acl = ()


def allows(acl: Acl, principals: Iterable[str]) -> bool:
    """Whether a reader who holds these principals may read the document."""
    if isinstance(principals, str):
        raise TypeError(f"Give a list of principals, such as [{principals!r}].")
    reader = {EVERYONE, *principals}
    return bool(acl) and not any(reader.isdisjoint(gate) for gate in acl)


def any_of(*principals: str) -> Acl:
    """The ACL that lets in each of these principals."""
    if EVERYONE in principals:
        return PUBLIC
    return (tuple(sorted(set(principals))),) if principals else NOBODY


def all_of(*acls: Acl) -> Acl:
    """The ACL that lets in those whom all of these let in. Equal access gives an equal value."""
    gates = {frozenset(gate) for acl in acls for gate in acl if EVERYONE not in gate}
    if not acls or not all(acls) or frozenset() in gates:
        return NOBODY
    needed = (gate for gate in gates if not any(other < gate for other in gates))
    return tuple(sorted(tuple(sorted(gate)) for gate in needed)) or PUBLIC


def parse_principal(typed: str) -> str:
    """A principal as someone typed it, in its one spelling. The name keeps its letter case."""
    kind, colon, name = (part.strip() for part in typed.partition(":"))
    if kind.lower() == EVERYONE and not colon:
        return EVERYONE
    if not (kind and name):
        raise ValueError(f"{typed!r} is not a principal. Write 'user:NAME', 'group:NAME' or 'public'")
    return f"{kind.lower()}:{name}"
