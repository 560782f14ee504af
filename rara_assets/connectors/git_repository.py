"""Reads a git repository through the `git` program. No work tree is read or made."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rara_assets.contracts.errors import RefusedError, UnavailableError, UsageError

TIMEOUT_SECONDS = 3_600

_WITH_USER = re.compile(r"(?P<scheme>[^/:]+://)(?P<user>[^/:]*)(?::(?P<password>[^/]*))?@(?P<rest>[^@]*)")
_REMOTE = re.compile(r"[^/]+:")  # git's own rule: a colon before any slash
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
    """The URL without its credentials, and those. An SSH user's name is not one."""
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


class GitRepository:
    """A repository on this machine, read in place."""

    def __init__(self, folder: Path, branch: str | None) -> None:
        self.folder = folder
        self.name = str(folder)
        self._branch = branch
        self._config: list[tuple[str, str]] = []
        self._secrets: dict[str, str] = {}

    def tip(self) -> str:
        """The id of the branch's newest commit."""
        name = f"{self._branch or 'HEAD'}^{{commit}}"
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", name, may_fail_silently=True
        )
        return found.decode().strip() or self._no_such_branch()

    def fetch_tip(self) -> str:
        """The same, with that commit's files at hand."""
        return self.tip()

    def files(self, commit: str) -> Iterator[Blob]:
        """Regular files only: no link and no submodule."""
        listing = self._run("ls-tree", "-r", "-z", "--long", "--full-tree", commit)
        for line in listing.decode(errors="surrogateescape").split("\0"):
            if line.startswith("100"):
                details, _, path = line.partition("\t")
                _, _, object_id, size = details.split()
                yield Blob(path, object_id, int(size) if size.isdigit() else 0)

    def read_blobs(self, object_ids: Iterable[str]) -> Iterator[bytes | None]:
        """Each blob in order, or None where the repository lacks it."""
        with tempfile.TemporaryFile() as wanted:
            count = sum(1 for object_id in object_ids if wanted.write(f"{object_id}\n".encode()))
            wanted.seek(0)
            with subprocess.Popen(
                ["git", "-C", self.folder, "cat-file", "--batch", "--buffer"],
                stdin=wanted,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=self._environment(),
            ) as process:
                assert process.stdout is not None
                for _ in range(count):
                    header = process.stdout.readline().split()
                    if header[1:] == [b"missing"]:
                        yield None
                        continue
                    data = process.stdout.read(int(header[2])) if len(header) == 3 else b""
                    if process.stdout.read(1) != b"\n":
                        raise UnavailableError(
                            f"git stopped while reading {self.name}. Try `git fsck` on it."
                        )
                    yield data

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
            | {
                "GIT_CONFIG_COUNT": str(first + len(self._config)),
                # A plain folder inside some other repository must not be taken for that repository.
                "GIT_CEILING_DIRECTORIES": str(self.folder.parent),
                "GIT_TERMINAL_PROMPT": "0",
                "LC_ALL": "C",
            }
        )

    def _run(self, *arguments: str, may_fail_silently: bool = False) -> bytes:
        try:
            done = subprocess.run(
                ["git", "-C", self.folder, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=self._environment(),
                timeout=TIMEOUT_SECONDS,
            )
        except FileNotFoundError:
            raise UsageError("The git connector needs the `git` program. Install it.") from None
        except subprocess.TimeoutExpired:
            raise UnavailableError(f"git did not finish reading {self.name} in an hour. Try again.") from None
        if done.returncode == 0 or (may_fail_silently and b"fatal:" not in done.stderr):
            return done.stdout
        said = " ".join(done.stderr.decode(errors="replace").split())
        for secret in filter(None, self._secrets.values()):
            said = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", said)
        if any(refusal in said for refusal in _REFUSALS):
            raise RefusedError(
                f"{self.name} refused the credentials ({said}). Check `token_env` or your keys."
            )
        raise UnavailableError(f"git cannot read {self.name} ({said}). Check `url`. Nothing was deleted.")


class RemoteGitRepository(GitRepository):
    """A remote repository, whose newest commit is fetched into a bare one in `folder`."""

    def __init__(self, folder: Path, branch: str | None, url: str, login: Login | None) -> None:
        super().__init__(folder, branch)
        self.name = self._url = url
        self._config = [("gc.autoDetach", "false"), ("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", "120")]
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
            options = ("--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head")
            self._run("fetch", *options, "--", self._url, f"+{reference}:refs/rara/tip")
            return self._run("rev-parse", "--verify", "refs/rara/tip^{commit}").decode().strip()

    def _remote_tip(self) -> tuple[str, str]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        branch = self._branch or "HEAD"
        names = [f"refs/heads/{branch}", f"refs/tags/{branch}^{{}}", f"refs/tags/{branch}", branch]
        lines = self._run("ls-remote", "--", self._url, *names).decode(errors="replace").splitlines()
        commits = {name: commit for commit, _, name in (line.partition("\t") for line in lines)}
        name = next((name for name in names if name in commits), None) or self._no_such_branch()
        return name.removesuffix("^{}"), commits[name]
