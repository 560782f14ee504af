"""`docker-compose.yml` as the Compose client resolves it, and its services as plain processes.

Commands, health checks and environments are the file's own. Only what a container would isolate is changed:
host names and addresses become loopback, ports free ones, and volumes folders.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from rara_assets.database.cluster.account import Account
from rara_assets.database.cluster.binaries import find_binaries

ROOT = Path(__file__).resolve().parents[2]
LOOPBACK = "127.0.0.1"


@cache
def _client():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            version = subprocess.run([*command, "version", "--short"], capture_output=True, text=True)
            if version.returncode == 0 and not version.stdout.startswith("1."):
                return command
    return None


def run_config(*options, **variables):
    if _client() is None:
        pytest.skip("there is no Compose client of version 2 or later")
    files = ["--file", ROOT / "docker-compose.yml", "--env-file", os.devnull]
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return subprocess.run(
        [*_client(), *files, *options, "config", "--format", "json"],
        env=inherited | variables,
        capture_output=True,
        text=True,
    )


def resolved(*options, **variables):
    done = run_config(*options, **variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.replace("$$", "$"))  # the client prints a dollar sign escaped


def wait_for(condition, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.2)
    return found


def _free_port():
    with socket.socket() as listener:
        listener.bind((LOOPBACK, 0))
        return listener.getsockname()[1]


class Stack:
    def __init__(self, config, folder):
        self.config = config
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir(parents=True)
        self.ports = {name: _free_port() for name in ("postgres", "redis", "webserver")}
        self.processes = {}
        self._postgres_folder = Path(tempfile.mkdtemp())  # its user cannot enter pytest's folders
        self._postgres_user = Account.for_data(self._postgres_folder / "data")
        self._postgres_bin = find_binaries(self._postgres_user, None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in reversed(list(self.processes)):
            self.stop(name)
        shutil.rmtree(self._postgres_folder)

    def environment(self, name):
        service, _, replica = name.partition("-")
        given = dict(self.config["services"][service].get("environment", {}))
        for host in ("postgres", "redis"):
            for before in ("@", "//"):
                local = f"{before}{LOOPBACK}:{self.ports[host]}"
                given = {key: text.replace(f"{before}{host}", local) for key, text in given.items()}
        folders = [sysconfig.get_path("scripts"), str(self._postgres_bin), os.environ["PATH"]]
        return given | {
            "PATH": os.pathsep.join(folders),
            "HOME": str(self.folder),
            "RARA_HOME": str(self.home),
            "RARA_UI_HOST": LOOPBACK,
            "RARA_UI_PORT": str(self.ports["webserver"]),
            "RARA_WORKER_NAME": f"rara{replica}",
            "PGPORT": str(self.ports["postgres"]),
            "PGDATA": str(self._postgres_folder / "data"),
        }

    def run(self, name, *command):
        """As `docker compose exec` would."""
        environment = self.environment(name)
        return subprocess.run(command, env=environment, cwd=self.home, capture_output=True, text=True)

    def start(self, name):
        """A replica is named as worker-1."""
        service = self.config["services"][name.partition("-")[0]]
        command = [*(service.get("entrypoint") or ()), *service["command"]]
        options = {"cwd": self.folder, "env": self.environment(name)}
        if name == "postgres":
            options = self._create_cluster()
            command += ["-h", LOOPBACK, "-k", self._postgres_folder]
        if name == "redis":
            command += ["--bind", LOOPBACK, "--port", str(self.ports["redis"])]
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True, **options
            )
        if name == "postgres":
            self._run_initial_script(options)

    def is_healthy(self, name):
        _, program, *arguments = self.config["services"][name.partition("-")[0]]["healthcheck"]["test"]
        port = ["-p", str(self.ports["redis"])] if name == "redis" else []
        return self.run(name, program, *port, *arguments).returncode == 0

    def wait_until_healthy(self, *names):
        for name in names:
            process = self.processes[name]
            wait_for(lambda: process.poll() is not None or self.is_healthy(name), name)  # noqa: B023
            assert process.poll() is None, (self.folder / f"{name}.log").read_text()

    def stop(self, name, *, kill=False):
        """Like a container, it takes all its processes with it."""
        process = self.processes.pop(name)
        if not kill:
            process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def _create_cluster(self):
        """What the entry point of PostgreSQL's image does."""
        os.chown(self._postgres_folder, self._postgres_user.uid, self._postgres_user.gid)
        options = self._postgres_user.process_options() | {"env": self.environment("postgres")}
        methods = ["--auth-local=trust", "--auth-host=scram-sha-256"]
        command = ["initdb", "--no-sync", "--username=postgres", *methods]
        subprocess.run(command, check=True, capture_output=True, **options)
        return options

    def _run_initial_script(self, options):
        self.wait_until_healthy("postgres")
        (mounted,) = self.config["services"]["postgres"]["configs"]
        subprocess.run(
            ["psql", "-v", "ON_ERROR_STOP=1", "--username=postgres", f"--host={self._postgres_folder}"],
            input=self.config["configs"][mounted["source"]]["content"].encode(),
            check=True,
            capture_output=True,
            **options,
        )
