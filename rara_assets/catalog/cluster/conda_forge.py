"""Fetches conda-forge's PostgreSQL for machines that have none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from rara_assets.catalog.cluster.watcher import locked
from rara_assets.contracts.errors import UnavailableError

DEFAULT_MAJOR = 18
_COMPLETE = ".complete"


def cache_folder() -> Path:
    if setting := os.environ.get("RARA_CACHE_DIR"):
        return Path(setting).expanduser().resolve()
    if os.geteuid() == 0:
        # The server's user cannot run programs under root's home.
        return Path("/var/cache/rara")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rara"


def fetched_folders() -> list[Path]:
    marks = cache_folder().glob(f"postgresql-*/{_COMPLETE}")
    return sorted((mark.parent / "bin" for mark in marks), reverse=True)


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
