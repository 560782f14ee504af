"""ACLs from owner, group and mode. Where gates cannot say what the system would, they say less."""

import errno
import grp
import os
import pwd
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from stat import S_IROTH, S_IXOTH

from rara_assets.connectors.permissions import NOBODY, PUBLIC, Acl, all_of, any_of
from rara_assets.connectors.selection import key_of

_EXTENDED_ACLS = frozenset({"system.posix_acl_access", "system.nfs4_acl", "system.richacl"})


def has_extended_acl(file: str | int) -> bool:
    """Whether more than the mode decides who may use the file. Only Linux tells."""
    if not hasattr(os, "listxattr"):
        return False
    try:
        return not _EXTENDED_ACLS.isdisjoint(os.listxattr(file))
    except OSError as error:
        return error.errno != errno.ENOTSUP


class PosixAcls:
    """Remembers names and results, so make a new one for each listing."""

    def __init__(self) -> None:
        self._narrow = cache(all_of)
        self._gate = cache(_gate)

    def of_file(self, parents: Acl, stat: os.stat_result, extended: bool) -> Acl:
        """Who can pass the parents and then read the file."""
        return self._narrow(parents, self._gate(S_IROTH, stat.st_mode, stat.st_uid, stat.st_gid, extended))

    def of_folder(self, parents: Acl, stat: os.stat_result, extended: bool) -> Acl:
        """Who can pass the parents and then the folder. It takes no right to list it."""
        return self._narrow(parents, self._gate(S_IXOTH, stat.st_mode, stat.st_uid, stat.st_gid, extended))

    def of_folders(self, folders: Iterable[Path]) -> Acl:
        acl = PUBLIC
        for folder in folders:
            acl = self.of_folder(acl, folder.stat(), has_extended_acl(str(folder)))
        return acl


def _gate(right: int, mode: int, uid: int, gid: int, extended: bool) -> Acl:
    # The system stops at the first class that a user is in: owner, group, other. So a class without
    # the right shuts its members out of the later ones, and a gate can only drop those classes whole.
    if not mode & (right << 6):
        return NOBODY
    # An extended ACL can shut out any user by name, and turns the group's bits into a mask.
    if extended or not mode & (right << 3):
        return any_of(_user(uid))
    return PUBLIC if mode & right else any_of(_user(uid), _group(gid))


def _user(uid: int) -> str:
    with suppress(KeyError):
        return f"user:{key_of(pwd.getpwuid(uid).pw_name)}"
    return f"uid:{uid}"


def _group(gid: int) -> str:
    with suppress(KeyError):
        return f"group:{key_of(grp.getgrgid(gid).gr_name)}"
    return f"gid:{gid}"
