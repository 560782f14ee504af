"""`rara up`: Dagster's web server and daemon for one home, kept running and up to date."""

import math
import signal
import socket
import subprocess
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

import httpx
import psycopg

from rara_assets import sources
from rara_assets.contracts import clock
from rara_assets.contracts.errors import RaraError, TerminalError, UnavailableError, UsageError
from rara_assets.contracts.secrets import storable
from rara_assets.database.connections import Connection, lock_number, value
from rara_assets.home import Home
from rara_assets.orchestration import alerts, reaper
from rara_assets.orchestration.assets import RELOADS_VARIABLE
from rara_assets.orchestration.definitions import build_definitions
from rara_assets.orchestration.instance import dagster_home, open_instance
from rara_assets.orchestration.instance_storage import follow_clock_back
from rara_assets.orchestration.serve import programs
from rara_assets.orchestration.serve.processes import ProcessGroup
from rara_assets.runs import job_runs
from rara_assets.runs.causes import explain
from rara_assets.runs.run import Result

_LOOPBACK = "127.0.0.1"  # the UI asks for no login
_ROUND_SECONDS = 1
_MOST_RESTARTS, _RESTART_SECONDS = 5, 120
_CLOCK_JUMP = timedelta(minutes=1)
_RELOAD = "mutation { reloadWorkspace { __typename } }"


def serve(home: Home, port: int, say: Callable[[str], None], on_run: Callable[[Result], None]) -> None:
    """Run the web server and the daemon until this process is interrupted."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _Supervisor(home, port, say, on_run).serve()


class _Supervisor:
    def __init__(
        self, home: Home, port: int, say: Callable[[str], None], on_run: Callable[[Result], None]
    ) -> None:
        self._home = home
        self._port = port
        self._url = f"http://{_LOOPBACK}:{port}"
        self._say = say
        self._on_run = on_run
        self._connection = self._connect()
        self._shown_until: datetime = value(self._connection, "SELECT now()")
        self._loaded = programs.outline(home, self._connection)
        self._mistake: RaraError | None = None  # in the settings that are loaded
        self._trouble: str | None = None
        self._looked_at = clock.now()

    def serve(self) -> None:
        home = self._home
        if self._is_listening():
            raise UsageError(f"Port {self._port} is in use. Choose another with --port.")
        self._check(home)
        with open_instance(home) as instance:
            reaper.reap(home, instance, at_start_up=True)
            follow_clock_back(home, instance)
        self._keep_running()

    def _keep_running(self) -> None:
        log = dagster_home(self._home) / "up.log"
        commands = {"web server": programs.web_server(_LOOPBACK, self._port), "daemon": programs.daemon()}
        restarts, is_ready = deque([-math.inf], _MOST_RESTARTS), False
        with ProcessGroup(log, programs.environment(self._home) | {RELOADS_VARIABLE: "1"}) as group:
            services = {name: group.start(command) for name, command in commands.items()}
            while True:
                time.sleep(_ROUND_SECONDS if is_ready else 0.2)
                for name in [name for name, process in services.items() if process.poll() is not None]:
                    restarts.append(time.monotonic())
                    if restarts[-1] - restarts[0] < _RESTART_SECONDS:
                        if not is_ready:
                            raise TerminalError(f"Dagster's {name} keeps stopping. Its reason is in {log}.")
                        time.sleep(_RESTART_SECONDS / _MOST_RESTARTS)  # it ran before, so the cause may pass
                    self._say(f"Dagster's {name} stopped, and is started again. Its reason is in {log}.")
                    services[name] = group.start(commands[name])
                if is_ready:
                    self._look_around(services["daemon"])
                elif is_ready := self._is_listening():
                    self._say(f"Dagster is at {self._url}. Press Ctrl-C to stop.")

    def _connect(self) -> Connection:
        """Take the lock of `rara up`. Its connection also keeps the private cluster from going idle."""
        connection = self._home.database.connect()
        if not value(connection, "SELECT pg_try_advisory_lock(%s)", [lock_number("rara up")]):
            connection.close()
            raise UsageError(f"`rara up` is already running for {self._home.root}. Use that one, or stop it.")
        return connection

    def _check(self, home: Home) -> None:
        """Tell of wrong settings here, so that nobody has to look in a server's log."""
        build_definitions(home)
        alerts.webhook_address(home)
        for source in sources.that_are_on(home):
            try:
                source.require_set_up()
            except UsageError as error:
                self._say(f"{source.name} is not synced until this is put right: {error}")
            if not source.is_unattended:
                self._say(f"{source.name} has unattended = false, so its schedule and sensor are off.")

    def _look_around(self, daemon: subprocess.Popen[bytes]) -> None:
        try:
            if self._connection.closed:
                self._connection = self._connect()
            self._restart_if_clock_went_back(daemon)
            self._show_runs()
            self._reload_if_changed()
            trouble = None
        except (psycopg.OperationalError, UnavailableError):
            trouble = "PostgreSQL has gone away. Work goes on as soon as it is back."
        except (RaraError, OSError) as error:
            trouble = f"Nothing is synced until this is put right: {storable(str(explain(error)))}"
        if trouble != self._trouble:
            self._say(trouble or "All is well again.")
        self._trouble = trouble

    def _restart_if_clock_went_back(self, daemon: subprocess.Popen[bytes]) -> None:
        """Stop the daemon, which would sleep until the clock is where it was. The next round starts it."""
        if clock.now() < self._looked_at - _CLOCK_JUMP:
            self._say("The clock has been set back.")
            daemon.kill()
            daemon.wait()
            with open_instance(self._home) as instance:
                follow_clock_back(self._home, instance)
        self._looked_at = clock.now()

    def _show_runs(self) -> None:
        self._shown_until = min(self._shown_until, value(self._connection, "SELECT now()"))
        for run in job_runs.finished_after(self._connection, self._shown_until):
            self._on_run(Result.of(run))
            self._shown_until = run["finished_at"]

    def _reload_if_changed(self) -> None:
        """Have the web server load changed definitions, or show their mistake. The daemon does its own."""
        if (outline := programs.outline(self._home, self._connection)) != self._loaded:
            self._mistake = self._find_mistake()
            with suppress(httpx.HTTPError):  # the next round tries again
                httpx.post(f"{self._url}/graphql", json={"query": _RELOAD}, timeout=120, trust_env=False)
                self._loaded = outline
                if not self._mistake:
                    self._say("The settings or a source's dates have changed, and the UI now shows them.")
        if self._mistake:
            raise self._mistake.with_traceback(None)

    def _find_mistake(self) -> UsageError | None:
        try:
            home = Home(self._home.root)
            home.database = self._home.database
            self._check(home)
        except UsageError as error:
            return error
        return None

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((_LOOPBACK, self._port)) == 0
