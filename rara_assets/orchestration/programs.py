"""How Dagster's programs are started for a home."""

import os
import sys
import sysconfig
from pathlib import Path

from rara_assets.catalog.migrations import bundled
from rara_assets.home import Home
from rara_assets.orchestration.instance import dagster_home_variable

_DAEMON = "rara_assets.orchestration.daemon"


def command(program: str, *arguments: str) -> list[str]:
    """The program of this very installation, whatever is on PATH."""
    return [str(Path(sysconfig.get_path("scripts")) / program), *arguments]


def web_server(host: str, port: int) -> list[str]:
    address = ["--host", host, "--port", str(port)]
    return command("dagster-webserver", *address, "--dagster-log-level", "warning", *_workspace())


def daemon() -> list[str]:
    return [sys.executable, "-m", _DAEMON, "run", "--log-level", "warning", *_workspace()]


def environment(home: Home) -> dict[str, str]:
    own = {"RARA_HOME": str(home.root), "DAGSTER_HOME": dagster_home_variable(home)}
    return os.environ | own | {"DAGSTER_DISABLE_TELEMETRY": "1"}


def _workspace() -> list[str]:
    return ["--workspace", str(bundled("workspace.yaml")), "--code-server-log-level", "warning"]
