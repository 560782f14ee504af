"""Finds PostgreSQL's programs, of the major version that the data needs."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from rara_assets.contracts.errors import UnavailableError, UsageError
from rara_assets.database.cluster.account import Account
from rara_assets.database.cluster.watcher import locked

OLDEST_MAJOR = 15
DEFAULT_MAJOR = 18
_COMPLETE = ".complete"
PROGRAMS = ("postgres", "initdb", "psql")
PACKAGED_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_binaries(account: Account, major: int | None) -> Path:
    """Find the folder of programs for data of version `major`, or for a new cluster if that is None."""
    wanted = f"PostgreSQL {major}" if major else f"PostgreSQL {OLDEST_MAJOR} or later"
    reason = f"This home's database was made by {wanted} and needs it" if major else f"RARA needs {wanted}"

    def fits(found: int | None) -> bool:
        return found is not None and (found == major if major else found >= OLDEST_MAJOR)

    if setting := os.environ.get("RARA_POSTGRES_BIN"):
        folder = Path(setting).expanduser().resolve()
        if fits(found := _major_of(folder, account)):
            return folder
        holds = f"PostgreSQL {found}" if found else f"no {', '.join(PROGRAMS)} that uid {account.uid} can run"
        raise UsageError(
            f"{reason}, but RARA_POSTGRES_BIN ({folder}) holds {holds}. "
            f"Point it at the bin folder of {wanted}, or unset it."
        )
    for folder in _installed_folders():
        if fits(_major_of(folder, account)):
            return folder
    try:
        folder = fetch(major)
        if not fits(_major_of(folder, account)):
            raise UnavailableError(f"the programs in {folder} do not run as uid {account.uid}")
    except (UnavailableError, OSError) as error:
        upgrade = " To move to another version, see docs/database.md." if major else ""
        raise UnavailableError(
            f"{reason}. It is not installed, and fetching it from conda-forge failed ({error}). "
            f"Install it with `{_install_line(major)}`, or set RARA_DATABASE_URL to your own server.{upgrade}"
        ) from error
    return folder


def _installed_folders() -> Iterator[Path]:
    for entry in os.get_exec_path():
        if program := shutil.which("postgres", path=entry):
            yield Path(program).resolve().parent
    if pg_config := shutil.which("pg_config"):
        answer = subprocess.run([pg_config, "--bindir"], capture_output=True, text=True, check=False)
        if answer.returncode == 0:
            yield Path(answer.stdout.strip())
    for pattern in PACKAGED_FOLDERS:
        yield from sorted(Path("/").glob(pattern), reverse=True)
    fetched = cache_folder().glob(f"postgresql-*/{_COMPLETE}")
    yield from sorted((flag.parent / "bin" for flag in fetched), reverse=True)


def _major_of(folder: Path, account: Account) -> int | None:
    if not all(shutil.which(program, path=folder) for program in PROGRAMS):
        return None
    try:
        answer = subprocess.run(
            [folder / "postgres", "--version"], capture_output=True, check=False, **account.process_options()
        )
    except OSError:
        return None
    version = re.search(rb"\(PostgreSQL\) (\d+)", answer.stdout)
    return int(version[1]) if version else None


def _install_line(major: int | None) -> str:
    if sys.platform == "darwin":
        return f"brew install postgresql@{major or DEFAULT_MAJOR}"
    sudo = "sudo " if os.geteuid() else ""
    if shutil.which("dnf"):
        return f"{sudo}dnf install postgresql{major or ''}-server"
    return f"{sudo}apt-get install postgresql{f'-{major}' if major else ''}"


def cache_folder() -> Path:
    if setting := os.environ.get("RARA_CACHE_DIR"):
        return Path(setting).expanduser().resolve()
    if os.geteuid() == 0:
        # The server's user cannot run programs under root's home.
        return Path("/var/cache/rara")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rara"


def fetch(major: int | None) -> Path:
    """Install one major version into the cache, once, and return its bin folder."""
    major = major or DEFAULT_MAJOR
    prefix = cache_folder() / f"postgresql-{major}"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    if os.geteuid() == 0:
        prefix.parent.chmod(prefix.parent.stat().st_mode | 0o011)
    with locked(prefix.parent / "postgresql.lock"):
        if not (prefix / _COMPLETE).exists():
            print(f"Fetching PostgreSQL {major} from conda-forge into {prefix} (once).", file=sys.stderr)
            # Packages have their prefix written into them, so they cannot be installed aside and renamed.
            shutil.rmtree(prefix, ignore_errors=True)
            # A process of its own has its own umask and event loop; a notebook's loop is already running.
            answer = subprocess.run(
                [sys.executable, "-P", __file__, f"postgresql {major}.*", prefix],
                capture_output=True,
                text=True,
                umask=0o022,
                check=False,
            )
            if not (prefix / _COMPLETE).exists():
                raise UnavailableError(" ".join(answer.stderr.split())[-300:].rstrip("."))
    return prefix / "bin"


async def _install(requirement: str, prefix: Path) -> None:
    import rattler

    downloads = prefix.parent / "conda"
    records = await rattler.solve(
        [os.environ.get("RARA_CONDA_CHANNEL") or "conda-forge"],
        [requirement],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / _COMPLETE).touch()


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(str(error))
