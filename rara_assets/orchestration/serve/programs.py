"""Starts and checks Dagster's programs for a home."""

import os
import socket
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

import httpx

from rara_assets import sources
from rara_assets.contracts import clock
from rara_assets.contracts.errors import UnavailableError, UsageError
from rara_assets.database.connections import Connection
from rara_assets.database.migrations import bundled
from rara_assets.home import Home
from rara_assets.home.settings import changed_at
from rara_assets.orchestration.definitions import build_definitions, first_days
from rara_assets.orchestration.instance import dagster_home, dagster_home_variable, open_instance
from rara_assets.orchestration.instance_storage import follow_clock_back
from rara_assets.orchestration.serve.workers import redis_url

_CELERY_APP = ("--app", "rara_assets.orchestration.serve.celery_worker")
_ALONE = ("--without-mingle", "--without-gossip")
_SECONDS_TO_ANSWER = 10


def command(program: str, *arguments: str) -> list[str]:
    """Return the command line of this installation's own program, whatever is on PATH."""
    return [str(Path(sysconfig.get_path("scripts")) / program), *arguments]


def web_server(host: str, port: int) -> list[str]:
    address = ["--host", host, "--port", str(port)]
    workspace = ["--workspace", str(bundled("workspace.yaml")), "--code-server-log-level", "warning"]
    return command("dagster-webserver", *address, "--dagster-log-level", "warning", *workspace)


def daemon() -> list[str]:
    return [sys.executable, "-P", "-m", "rara_assets.orchestration.serve.daemon"]


def outline(home: Home, connection: Connection) -> object:
    """Return what the definitions are made from now, or their mistake. The calendar grows each year."""
    try:
        afresh = Home(home.root)
        afresh.database = home.database
        days: object = {
            name: (first, sources.get(afresh, name).published_day(connection))
            for name, first in first_days(afresh, connection).items()
        }
    except UsageError as error:
        days = str(error)
    return changed_at(home.root), days, clock.today().year


def environment(home: Home) -> dict[str, str]:
    own = {"RARA_HOME": str(home.root), "DAGSTER_HOME": dagster_home_variable(home)}
    return os.environ | own | {"DAGSTER_DISABLE_TELEMETRY": "1"}


def become(home: Home, service: str, host: str, port: int, name: str) -> NoReturn:
    """Replace this process with the service, so that a supervisor's signals reach it."""
    if service == "worker":
        redis_url(home)
    build_definitions(home)  # report wrong settings here, and not in a server's log
    with open_instance(home) as instance:
        if service == "daemon":
            follow_clock_back(home, instance)
    commands = {
        "webserver": web_server(host, port),
        "daemon": daemon(),
        "worker": command("celery", *_CELERY_APP, "worker", "--hostname", _node(name), *_ALONE),
    }
    _execute(home, commands[service])


def check(home: Home, service: str, host: str, port: int, name: str) -> None:
    """Raise unless the service is alive."""
    if service == "daemon":
        _execute(home, command("dagster-daemon", "liveness-check"))
    if service == "worker":
        redis_url(home)
        timeout = ["--timeout", str(_SECONDS_TO_ANSWER)]
        _execute(
            home, command("celery", *_CELERY_APP, "inspect", "ping", "--destination", _node(name), *timeout)
        )
    url = httpx.URL(scheme="http", host=host, port=port, path="/server_info")
    try:
        httpx.get(url, timeout=_SECONDS_TO_ANSWER, trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        raise UnavailableError(f"The web server does not answer at {url}: {error}. Read its log.") from None


def _node(name: str) -> str:
    return f"{name}@{socket.gethostname()}"


def _execute(home: Home, command: list[str]) -> NoReturn:
    os.chdir(dagster_home(home))
    os.execve(command[0], command, environment(home))
