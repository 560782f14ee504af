"""The operating-system user that the server runs as. PostgreSQL refuses to be root."""

import os
import pwd
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rara_assets.contracts.errors import UsageError


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_data(cls, data_folder: Path) -> "Account":
        owner = data_folder.stat().st_uid if data_folder.exists() else None
        if os.geteuid() != 0:
            if owner not in (None, os.geteuid()):
                raise UsageError(
                    f"The database in {data_folder} belongs to another user (uid {owner}). "
                    "Run RARA as the user who made this home, or take the home over with chown -R."
                )
            return cls(os.geteuid(), os.getegid())
        # Keeping the owner means that one `sudo rara ...` does not lock a user out of their home.
        for user in (owner, "postgres", "nobody"):
            if user:
                with suppress(KeyError):
                    entry = pwd.getpwuid(user) if isinstance(user, int) else pwd.getpwnam(user)
                    return cls(entry.pw_uid, entry.pw_gid)
        raise UsageError("PostgreSQL cannot run as root. Add a user for it: useradd --system postgres")

    @property
    def is_borrowed(self) -> bool:
        return self.uid != os.geteuid()

    def process_options(self) -> dict[str, Any]:
        """Return `subprocess` arguments that run a program as this user, without the caller's secrets."""
        inherited = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        options: dict[str, Any] = {"cwd": "/", "env": {**inherited, "LC_ALL": "C", "TZ": "UTC"}}
        if self.is_borrowed:
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        return options

    def take(self, folder: Path) -> None:
        """Make a folder this user's alone. A plain copy or an archive loses owners and modes."""
        if folder.stat().st_uid != self.uid:
            for path in (*folder.rglob("*"), folder):
                os.chown(path, self.uid, self.gid, follow_symlinks=False)
        folder.chmod(0o700)

    def path_to(self, folder: Path, descriptor: int) -> Path:
        """Return the folder's path for a process of this user that inherits its open descriptor.

        Going through the descriptor skips the parents, so a home under /root can hold its own database.
        """
        through_descriptor = Path(f"/proc/self/fd/{descriptor}")
        return through_descriptor if self.is_borrowed and through_descriptor.is_dir() else folder
