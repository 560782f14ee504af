"""Documents from a branch of a git repository."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import asdict

from rara_assets.connectors.git_repository import (
    GitRepository,
    Login,
    RemoteGitRepository,
    is_remote,
    split_login,
)
from rara_assets.connectors.listing import Content, Entry, Listing, ListingConnector
from rara_assets.connectors.own_files import own_paths, without_own
from rara_assets.connectors.port import Held, SourceCursor
from rara_assets.connectors.selection import Selection, TreeSettings, key_of, local_roots
from rara_assets.contracts.errors import BadObjectError, UsageError

_LFS_POINTERS = (b"version https://git-lfs.github.com/spec/", b"version https://hawser.github.com/spec/")
_LFS_POINTER_BYTES = 1_024


class GitSettings(TreeSettings, frozen=True, kw_only=True):
    has_own_acls: ClassVar[bool] = False

    url: str | None = None
    path: str | None = None
    branch: Annotated[str, Meta(pattern=r"\A[^\x00-\x20~^:?*\[\\-][^\x00-\x20~^:?*\[\\]*\Z")] | None = None
    token_env: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.url) == bool(self.path):
            raise ValueError("give either `url`, or `path` for a repository on this machine")
        split_login(self.url or self.path or "")

    def __repr__(self) -> str:
        shown = asdict(self)
        shown |= {key: split_login(shown[key])[0] for key in ("url", "path") if shown[key]}
        return f"GitSettings({shown})"

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return [("settings", repr(self))]


class GitConnector(ListingConnector[GitSettings]):
    """A document's revision is the commit at which its content was read."""

    settings_type = GitSettings

    def is_current(self, cursor: SourceCursor) -> bool:
        return cursor.revision == self._repository.tip()

    def list_documents(self, held: Mapping[str, Held]) -> Listing:
        commit = self._repository.fetch_tip()
        place = split_login(self.settings.url or self.settings.path or "")[0].removeprefix("file://")
        selection = Selection(
            self.settings, [place] if is_remote(place) else local_roots(self.context.home, place)
        )
        files = list(self._repository.files(commit))
        own = own_paths([key_of(blob.path) for blob in files])
        entries = [
            Entry(key_of(blob.path), blob.object_id, size=blob.size, locator=commit)
            for blob in files
            if selection.takes(blob.path)
        ]
        return Listing(without_own(entries, own, held), SourceCursor(commit))

    def read(self, entry: Entry) -> Content:
        (result,) = self.read_many([entry])
        if isinstance(result, BadObjectError):
            raise result
        return result

    def read_many(self, entries: Sequence[Entry]) -> Iterator[Content | BadObjectError]:
        blobs = self._repository.read_blobs((entry.fingerprint, entry.size) for entry in entries)
        for entry, data in zip(entries, blobs, strict=True):
            if data is None:
                yield BadObjectError("The repository lacks its content. Run `git fsck`, or clone it again.")
            elif len(data) < _LFS_POINTER_BYTES and data.startswith(_LFS_POINTERS):
                yield BadObjectError(
                    "It is a Git LFS pointer, not the content. "
                    "Exclude it, or read a checkout with the folder connector."
                )
            else:
                yield Content(data, {"blob": entry.fingerprint}, revision=entry.locator)

    @cached_property
    def _repository(self) -> GitRepository:
        url, login = split_login(self.settings.url or self.settings.path or "")
        if not is_remote(url):
            folder = os.path.realpath(self.context.home / Path(url).expanduser())
            return GitRepository(Path(folder), self.settings.branch)
        if (name := self.settings.token_env) is not None:
            if not (token := self.context.secrets.get(name)):
                raise UsageError(
                    "The variable that `token_env` names is not set. Set it in the environment or in .env."
                )
            login = Login(login.user if login else "x-access-token", token)
        return RemoteGitRepository(self.context.cache.absolute() / "git", self.settings.branch, url, login)
