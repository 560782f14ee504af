"""The Dagster instance of a home."""

import os
import uuid
from pathlib import Path

import dagster as dg
import yaml

from rara_assets.catalog.migrations import bundled
from rara_assets.home import Home
from rara_assets.orchestration import workers

_STORAGES = ("run_storage", "event_log_storage", "schedule_storage")


def dagster_home(home: Home) -> Path:
    """Holds RARA's `dagster.yaml`, with whatever the home's own `dagster.yaml` sets laid over it."""
    settings = workers.instance_settings(home, yaml.safe_load(bundled("dagster.yaml").read_bytes()))
    if (own := home.root / "dagster.yaml").is_file():
        settings |= yaml.safe_load(own.read_bytes()) or {}
    for storage in _STORAGES:
        if settings[storage]["module"].startswith("rara_assets."):
            settings[storage]["config"] = {"home": str(home.root)}

    folder = home.state_folder / "dagster"
    folder.mkdir(parents=True, exist_ok=True)
    file, content = folder / "dagster.yaml", yaml.safe_dump(settings)
    if not file.exists() or file.read_text() != content:
        unfinished = folder / f".{uuid.uuid4().hex}"
        unfinished.write_text(content)
        unfinished.replace(file)
    return folder


def open_instance(home: Home) -> dg.DagsterInstance:
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    return dg.DagsterInstance.from_config(str(dagster_home(home)))
