"""Who may read a document: ACLs, and the `acl` and `acl_rules` settings."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct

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


_all_of = lru_cache(4096)(all_of)


class Permissions(Struct, frozen=True, omit_defaults=True):
    """Decides a document's ACL from its key and the ACL that its source gives it.

    `acl` replaces the source's ACL. The rules that match a key replace `acl`, and a reader must pass all of
    them, so their order does not matter. Without `acl`, they only narrow the source's own ACL.
    """

    acl: Acl | None = None
    rules: tuple[tuple[str, Acl], ...] = ()
    rules_only_narrow: bool = False

    def of(self, key: str, own: Acl) -> Acl:
        if self.rules:
            path = _plain(key)
            if matched := [acl for pattern, acl in self.rules if matcher(pattern)(path)]:
                return _all_of(own if self.rules_only_narrow else PUBLIC, *matched)
        return own if self.acl is None else self.acl

    def narrowed(self, key: str, acl: Acl) -> Acl:
        """Take from an ACL whoever the settings do not let in."""
        widest = self.of(key, PUBLIC)
        return acl if widest in (acl, PUBLIC) else _all_of(acl, widest)

    def limit(self, key: str, earlier: "Permissions") -> Acl:
        """The widest ACL that a document stored under the `earlier` permissions may keep."""
        if earlier.of(key, NOBODY) and not self.of(key, NOBODY):
            return NOBODY  # the source's own ACL applies again, and only a listing can tell it
        return self.of(key, PUBLIC)

    def unused(self, keys: Iterable[str]) -> list[str]:
        """The patterns that match none of these keys."""
        paths = [_plain(key) for key in keys]
        return [pattern for pattern, _ in self.rules if not any(map(matcher(pattern), paths))]


@lru_cache(1024)
def matcher(pattern: str) -> Callable[[str], bool]:
    """Compile a .gitignore pattern. It matches a path, or any folder above it."""
    from pathspec import GitIgnoreSpec

    line = re.sub(r"^\./", "/", _plain(pattern).strip())
    if not line.strip("/.") or re.search(r"^[!#~]|^[a-z]:/|\\(?![][*?!# ])|//|(^|/)\.\.?/", line):
        raise ValueError(
            f"{pattern!r} cannot be a pattern of acl_rules. "
            "Write a path below the source's root with forward slashes, such as 'hr/**'"
        )
    matches = GitIgnoreSpec.from_lines([line]).match_file

    @lru_cache(4096)
    def matches_folder(folder: str) -> bool:
        return bool(folder) and (matches(folder + "/") or matches_folder(folder.rpartition("/")[0]))

    return lambda path: matches_folder(path.rpartition("/")[0]) or matches(path)


def _plain(path: str) -> str:
    return unicodedata.normalize("NFC", path.lower())
