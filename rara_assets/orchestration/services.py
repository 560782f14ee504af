"""Dagster's web server and daemon for one home."""

import os
import signal
import socket
import subprocess
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path

from rara_assets.catalog.migrations import bundled
from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.home import Home
from rara_assets.orchestration.definitions import build_definitions
from rara_assets.orchestration.instance import dagster_home, open_instance

_LOOPBACK = "127.0.0.1"  # the UI asks for no login
_SECONDS_TO_STOP = 20


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_LOOPBACK, port)) == 0


def serve(home: Home, port: int, on_ready: Callable[[str], None]) -> None:
    """Returns when it is interrupted."""
    if _is_listening(port):
        raise UsageError(f"Port {port} is in use. Choose another with --port.")
    build_definitions(home)  # wrong settings are told here, and not in a server's log
    open_instance(home).dispose()

    environment = os.environ | {"RARA_HOME": str(home.root), "DAGSTER_HOME": str(dagster_home(home))}
    shared = ["--workspace", str(bundled("workspace.yaml")), "--log-level", "warning"]
    commands = {
        "web server": ["dagster-webserver", "--host", _LOOPBACK, "--port", str(port), *shared],
        "daemon": ["dagster-daemon", "run", *shared],
    }
    scripts = Path(sysconfig.get_path("scripts"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    services = {
        name: subprocess.Popen([scripts / program, *arguments], env=environment, cwd=dagster_home(home))
        for name, (program, *arguments) in commands.items()
    }
    try:
        is_ready = False
        while not (ended := [name for name, process in services.items() if process.poll() is not None]):
            if not is_ready and (is_ready := _is_listening(port)):
                on_ready(f"http://{_LOOPBACK}:{port}")
            time.sleep(0.2)
        raise TerminalError(f"Dagster's {ended[0]} stopped; its reason is above. Run `rara up` again.")
    except KeyboardInterrupt:
        pass
    finally:
        for process in services.values():
            process.terminate()
        for process in services.values():
            try:
                process.wait(_SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
