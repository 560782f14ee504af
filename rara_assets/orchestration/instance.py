"""Configures and opens a home's Dagster instance."""

import glob
import hashlib
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import dagster as dg
import yaml

from rara_assets.contracts.errors import UsageError
from rara_assets.database.cluster.binaries import cache_folder
from rara_assets.database.migrations import bundled
from rara_assets.home import Home
from rara_assets.orchestration.serve import workers

_STORAGES = ("run_storage", "event_log_storage", "schedule_storage")


def dagster_home(home: Home) -> Path:
    """Return Dagster's folder, after writing RARA's `dagster.yaml` there with the home's own laid over it."""
    settings = workers.instance_settings(home, yaml.safe_load(bundled("dagster.yaml").read_bytes()))
    if (own := home.root / "dagster.yaml").is_file():
        settings |= _own_settings(own)
    for storage in _STORAGES:
        if settings[storage]["module"].startswith("rara_assets."):
            settings[storage]["config"] = {"home": str(home.root)}

    folder = home.state_folder / "dagster"
    for private in (home.state_folder, folder):  # logs may name private documents
        private.mkdir(0o700, exist_ok=True)
        with suppress(PermissionError):  # another user's
            private.chmod(0o700)
    file, content = folder / "dagster.yaml", yaml.safe_dump(settings)
    if not file.exists() or file.read_text() != content:
        unfinished = folder / f".{uuid.uuid4().hex}"
        unfinished.touch(0o600)  # the home's own file may hold a password
        unfinished.write_text(content)
        unfinished.replace(file)
    return folder


def dagster_home_variable(home: Home) -> str:
    """Return DAGSTER_HOME. Dagster's programs take it for a glob, so a path such as `a [b]` gets a link."""
    folder = dagster_home(home)
    if glob.escape(str(folder)) == str(folder):
        return str(folder)
    link = cache_folder() / "homes" / hashlib.sha256(bytes(folder)).hexdigest()[:32]
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(folder)
    return str(link)


def _own_settings(file: Path) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(file.read_bytes()) or {}
    except yaml.YAMLError as error:
        # The line itself is not shown: it may hold a password.
        place = getattr(error, "problem_mark", None)
        where = f" at line {place.line + 1}" if place else ""
        raise UsageError(f"{file} is not valid YAML{where}. Correct it, or delete it.") from None
    if not isinstance(settings, dict):
        raise UsageError(f"{file} must hold Dagster's settings as `key: value`. Correct it, or delete it.")
    for storage in _STORAGES:
        if storage in settings and not (
            isinstance(settings[storage], dict) and "module" in settings[storage]
        ):
            raise UsageError(
                f"{file}: {storage} needs a `module` and a `class`. Leave it out to keep RARA's."
            )
    return settings


def open_instance(home: Home) -> dg.DagsterInstance:
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    folder = dagster_home(home)
    # Dagster takes the file's path for a glob. An absolute name replaces the folder in that path.
    return dg.DagsterInstance.from_config(str(folder), glob.escape(str(folder / "dagster.yaml")))
