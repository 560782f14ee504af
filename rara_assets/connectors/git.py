"""Documents from a branch of a git repository, read through the `git` program with no work tree."""

import io
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar, NamedTuple
from urllib.parse import quote, unquote

from msgspec import Meta
from msgspec.structs import asdict

from rara_assets.connectors.listing import (
    Content,
    Entry,
    Listing,
    ListingConnector,
    batched_by_size,
    without_own,
)
from rara_assets.connectors.port import Held, SourceCursor, TreeSettings
from rara_assets.connectors.selection import Selection, key_of, local_roots, own_paths
from rara_assets.contracts.errors import BadObjectError, RefusedError, UnavailableError, UsageError
from rara_assets.runs.watchdog import bounded_wait

SILENT_SECONDS = 120  # git is ended when it writes nothing for this long
MOST_SECONDS = 3_600

_BATCH_BYTES = 32 << 20

_WITH_USER = re.compile(r"(?P<scheme>[^/:]+://)(?P<user>[^/:]*)(?::(?P<password>[^/]*))?@(?P<rest>[^@]*)")
_REMOTE = re.compile(r"[^/]+:")  # git's own rule: a colon before any slash
_HOSTED = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([\w.-]+)(?::(\d+)(?=/))?[:/]+(.+?)(?:\.git)?/*")
# Where each host shows a file at a commit, by the first label of its name.
_FILE_PAGES = {"github": "blob", "gitlab": "-/blob", "bitbucket": "src", "codeberg": "src/commit"}
_PROGRESS = re.compile(r"(?m)^(remote: )?(\w+ (objects|deltas):|Total \d).*")
_REFUSALS = ("Authentication failed", "could not read Username", "Permission denied (", "error: 403")
# Git runs this text in a shell. It is constant, and the values reach it through the environment.
_CREDENTIAL_HELPER = (
    '!f() { printf "username=%s\\npassword=%s\\n" "$RARA_GIT_USER" "$RARA_GIT_PASSWORD"; }; f'
)
# These would point git at another repository, as they do inside a hook, or log our credentials.
_NOT_INHERITED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"),
    *("GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE", "GIT_TRACE", "GIT_CURL_VERBOSE"),
)


class Login(NamedTuple):
    user: str
    password: str


class Blob(NamedTuple):
    path: str
    object_id: str
    size: int


def split_login(url: str) -> tuple[str, Login | None]:
    """Return the URL without its credentials, and those. An SSH user's name is not one."""
    match = _WITH_USER.fullmatch(url.strip())
    if match is None:
        if re.match(r"\s*https?://.*@", url, re.IGNORECASE | re.DOTALL):
            raise ValueError(
                "it is not clear where the credentials in `url` end; write / as %2F and @ as %40"
            )
        return url.strip(), None
    if not match["scheme"].lower().startswith("http"):
        return f"{match['scheme']}{match['user']}@{match['rest']}", None
    return match["scheme"] + match["rest"], Login(unquote(match["user"]), unquote(match["password"] or ""))


def is_remote(url: str) -> bool:
    return _REMOTE.match(url) is not None


def web_address(url: str) -> str:
    """Return the address that, with a commit and a path, shows a file. It is empty for an unknown host."""
    match = _HOSTED.fullmatch(url) if is_remote(url) else None
    if not match or not (page := _FILE_PAGES.get(match[1].lower().removeprefix("www.").partition(".")[0])):
        return ""
    port = f":{match[2]}" if match[2] and url.startswith("https:") else ""
    return f"https://{match[1]}{port}/{match[3]}/{page}"


class GitRepository:
    """A repository on this machine, read in place."""

    def __init__(self, folder: Path, branch: str | None) -> None:
        self.folder = folder
        self.name = str(folder)
        self._branch = branch
        self._config = [("core.hooksPath", os.devnull), ("core.fsmonitor", "false")]
        # A partial clone would fetch what it lacks, by whatever command its own config names.
        self._variables = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        self._secrets: dict[str, str] = {}

    def tip(self) -> str:
        """Return the id of the branch's newest commit."""
        name = f"{self._branch or 'HEAD'}^{{commit}}"
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", name, may_fail_silently=True
        )
        return found.decode().strip() or self._no_such_branch()

    def fetch_tip(self) -> str:
        """Return the id of the branch's newest commit, and make its files readable."""
        return self.tip()

    def files(self, commit: str) -> Iterator[Blob]:
        """List a commit's regular files, without links and submodules."""
        listing = self._run("ls-tree", "-r", "-z", "--long", "--full-tree", commit)
        for line in listing.decode(errors="surrogateescape").split("\0"):
            if line.startswith("100"):
                details, _, path = line.partition("\t")
                _, _, object_id, size = details.split()
                yield Blob(path, object_id, int(size) if size.isdigit() else 0)

    def read_blobs(self, entries: Iterable[Entry]) -> Iterator[bytes | None]:
        """Yield each entry's blob, or None where the repository lacks it."""
        for batch in batched_by_size(entries, lambda entry: entry.size, _BATCH_BYTES):
            object_ids = "\n".join(entry.fingerprint.partition(" ")[0] for entry in batch)
            output = io.BytesIO(self._run("cat-file", "--batch", "--buffer", given=object_ids))
            for _ in batch:
                header = output.readline().split()
                yield None if header[1:] == [b"missing"] else output.read(int(header[2]))
                output.seek(len(header) == 3, io.SEEK_CUR)

    def _no_such_branch(self) -> str:
        what = f"branch or tag {self._branch!r}" if self._branch else "commit on its default branch"
        raise UnavailableError(
            f"The repository {self.name} has no {what}. Check `branch`. Nothing was deleted."
        )

    def _environment(self) -> dict[str, str]:
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)
        }
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(self._config, start=first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return (
            environment
            | self._secrets
            | self._variables
            | {
                "GIT_CONFIG_COUNT": str(first + len(self._config)),
                # Named outright, a repository may be bare or another owner's, and none around it is taken.
                "GIT_DIR": ".git" if os.path.lexists(self.folder / ".git") else ".",
                "GIT_TERMINAL_PROMPT": "0",
                "LC_ALL": "C",
            }
        )

    def _run(self, *arguments: str, given: str = "", may_fail_silently: bool = False) -> bytes:
        with tempfile.TemporaryFile() as stdin:
            stdin.write(given.encode())
            stdin.seek(0)
            command, pipe = ["git", "-C", str(self.folder), *arguments], subprocess.PIPE
            try:
                git = subprocess.Popen(
                    command, stdin=stdin, stdout=pipe, stderr=pipe, env=self._environment()
                )
            except FileNotFoundError:
                raise UsageError("The git connector needs the `git` program. Install it.") from None
        with git, bounded_wait():
            try:
                output, errors = self._wait_for(git)
            finally:
                git.kill()
        if git.returncode == 0 or (may_fail_silently and b"fatal:" not in errors):
            return output
        said = " ".join(_PROGRESS.sub("", errors.decode(errors="replace").replace("\r", "\n")).split())
        for secret in filter(None, self._secrets.values()):
            said = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", said)
        if "promisor remote" in said:
            raise UnavailableError(
                f"{self.name} is a partial clone that lacks some files, and RARA fetches nothing into it. "
                "Clone it without --filter, or set `url` to its origin. Nothing was deleted."
            )
        if any(refusal in said for refusal in _REFUSALS):
            raise RefusedError(
                f"{self.name} refused the credentials ({said}). Check `token_env` or your keys."
            )
        raise UnavailableError(f"git cannot read {self.name} ({said}). Check `url`. Nothing was deleted.")

    def _wait_for(self, git: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
        """Return git's output and errors, unless it falls silent or takes too long."""
        written, deadline = 0, time.monotonic() + MOST_SECONDS
        while True:
            try:
                return git.communicate(timeout=SILENT_SECONDS)
            except subprocess.TimeoutExpired as late:
                before, written = written, len(late.stdout or b"") + len(late.stderr or b"")
            if written == before or time.monotonic() > deadline:
                raise UnavailableError(
                    f"{self.name} did not answer git in time. Check that it is up. Nothing was deleted."
                )


class RemoteGitRepository(GitRepository):
    """A remote repository, whose newest commit is fetched into a bare one in `folder`."""

    def __init__(self, folder: Path, branch: str | None, url: str, login: Login | None) -> None:
        super().__init__(folder, branch)
        self.name = self._url = url
        self._config += [("gc.autoDetach", "false"), ("http.lowSpeedLimit", "1")]
        self._config += [("http.lowSpeedTime", "120")]
        del self._variables["GIT_ALLOW_PROTOCOL"]
        # Git made upload-pack safe to run in another owner's repository, but still asks for this.
        is_local = url.startswith("file://")
        self._options = ["--upload-pack=git -c 'safe.directory=*' upload-pack"] if is_local else []
        if login is not None:
            origin = "/".join(url.split("/")[:3])
            # The empty helper drops the user's own, which might save the password in a file.
            self._config += [("credential.helper", ""), (f"credential.{origin}.helper", _CREDENTIAL_HELPER)]
            self._secrets = {"RARA_GIT_USER": login.user, "RARA_GIT_PASSWORD": login.password}

    def tip(self) -> str:
        return self._remote_tip()[1]

    def fetch_tip(self) -> str:
        from filelock import FileLock

        reference, commit = self._remote_tip()
        with FileLock(self.folder.with_suffix(".lock")):
            if not (self.folder / "objects").is_dir():
                hashing = "sha256" if len(commit) == 64 else "sha1"
                self._run("init", "--quiet", "--bare", "--template=", f"--object-format={hashing}")
            # We hold the only lock that counts, so git's own are what a killed fetch left.
            for leftover in self.folder.glob("**/*.lock"):
                leftover.unlink()
            options = ("--progress", "--depth=1", "--no-tags", "--no-write-fetch-head", *self._options)
            self._run("fetch", *options, "--", self._url, f"+{reference}:refs/rara/tip")
            return self._run("rev-parse", "--verify", "refs/rara/tip^{commit}").decode().strip()

    def _remote_tip(self) -> tuple[str, str]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        branch = self._branch or "HEAD"
        names = [f"refs/heads/{branch}", f"refs/tags/{branch}^{{}}", f"refs/tags/{branch}", branch]
        lines = (
            self._run("ls-remote", *self._options, "--", self._url, *names)
            .decode(errors="replace")
            .splitlines()
        )
        commits = {name: commit for commit, _, name in (line.partition("\t") for line in lines)}
        name = next((name for name in names if name in commits), None) or self._no_such_branch()
        return name.removesuffix("^{}"), commits[name]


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

    def root_spellings(self, home: Path) -> list[str]:
        place = split_login(self.url or self.path or "")[0].removeprefix("file://")
        return [place] if is_remote(place) else local_roots(home, place)

    def __repr__(self) -> str:
        shown = asdict(self)
        shown |= {key: split_login(shown[key])[0] for key in ("url", "path") if shown[key]}
        return f"GitSettings({shown})"

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return [("settings", repr(self))]


class GitConnector(ListingConnector[GitSettings]):
    """Reads a branch. A document's revision is the commit at which its content was read."""

    settings_type = GitSettings

    def is_current(self, cursor: SourceCursor) -> bool:
        return cursor.state.endswith(self._web) and cursor.revision == self._repository.tip()

    def list_documents(self, held: Mapping[str, Held]) -> Listing:
        commit = self._repository.fetch_tip()
        selection = Selection(self.settings, self.settings.root_spellings(self.context.home))
        files = list(self._repository.files(commit))
        own = own_paths([key_of(blob.path) for blob in files])
        entries = [
            Entry(key_of(blob.path), f"{blob.object_id} {self._web}".rstrip(), size=blob.size, locator=commit)
            for blob in files
            if selection.takes(blob.path)
        ]
        return Listing(without_own(entries, own, held), SourceCursor(commit, self._web))

    def read(self, entry: Entry) -> Content:
        (result,) = self.read_many([entry])
        if isinstance(result, BadObjectError):
            raise result
        return result

    def read_many(self, entries: Sequence[Entry]) -> Iterator[Content | BadObjectError]:
        for entry, data in zip(entries, self._repository.read_blobs(entries), strict=True):
            if data is None:
                yield BadObjectError("The repository lacks its content. Run `git fsck`, or clone it again.")
            elif len(data) < _LFS_POINTER_BYTES and data.startswith(_LFS_POINTERS):
                yield BadObjectError(
                    "It is a Git LFS pointer, not the content. "
                    "Exclude it, or read a checkout with the folder connector."
                )
            else:
                metadata = {"blob": entry.fingerprint.partition(" ")[0]}
                if self._web:
                    metadata["url"] = f"{self._web}/{entry.locator}/{quote(entry.key)}"
                yield Content(data, metadata, revision=entry.locator)

    @cached_property
    def _web(self) -> str:
        return web_address(split_login(self.settings.url or "")[0])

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
