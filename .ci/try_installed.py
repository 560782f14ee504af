"""Use the RARA that this Python has installed as a new user would, in a temporary folder.

python try_installed.py [SOURCE=PATH ...]    also import these files or folders
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import httpx

import rara_assets
from rara_assets.testing.synthetic.finra import daily_file

RARA = Path(sys.executable).with_name("rara")
ASSETS = {"query": "{ assetNodes { assetKey { path } } }"}
SECONDS_TO_START = 300


def rara(*arguments: object) -> str:
    done = subprocess.run([RARA, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"rara {' '.join(map(str, arguments))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def try_import(given: list[tuple[str, Path]]) -> None:
    file = Path("CNMSshvol20240102.txt")
    file.write_bytes(daily_file(date(2024, 1, 2), rows=10))
    for source, path in [("finra", file), *given]:
        (result,) = json.loads(rara("import", source, path, "--json"))
        assert result["counts"]["rows_written"] > 0, result


def try_up() -> None:
    """No source is on, so nothing is asked of any provider."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    server = subprocess.Popen([RARA, "up", "--port", str(port)], stdout=subprocess.DEVNULL)
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=SECONDS_TO_START, trust_env=False)
    deadline = time.monotonic() + SECONDS_TO_START
    try:
        while True:
            assert server.poll() is None and time.monotonic() < deadline, "rara up did not come up"
            try:
                nodes = client.post("/graphql", json=ASSETS).json()["data"]["assetNodes"]
                break
            except httpx.ConnectError:
                time.sleep(0.2)
        assert {"assetKey": {"path": ["finra", "structured"]}} in nodes, nodes
        assert "<html" in client.get("/").text
    finally:
        server.send_signal(signal.SIGINT)
        status = server.wait(60)
    assert status == 0


def timed(name: str, step: Callable[[], object]) -> None:
    began = time.monotonic()
    step()
    print(f"rara {name} works ({time.monotonic() - began:.0f} s)", flush=True)


def main() -> None:
    package = Path(rara_assets.__file__).parent
    assert package.is_relative_to(sys.prefix), f"{package} is a checkout, not an installed copy"
    assert (package / "py.typed").exists()
    assert any(package.parent.glob("rara_assets-*.dist-info/licenses/LICENSE"))
    given = [(source, Path(path).resolve()) for source, path in (each.split("=", 1) for each in sys.argv[1:])]
    for name in [name for name in os.environ if name.startswith("RARA_") and "POSTGRES" not in name]:
        del os.environ[name]  # never the developer's own home or database
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile Dagster anew

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            with ThreadPoolExecutor() as pool:  # the demo has a home of its own
                demo = pool.submit(timed, "demo", lambda: rara("demo"))
                timed("import", lambda: try_import(given))
                timed("up", try_up)
                demo.result()
        finally:
            for home in (".", "rara-demo"):
                subprocess.run([RARA, "--home", home, "db", "stop"], capture_output=True)


if __name__ == "__main__":
    main()
