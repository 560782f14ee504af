"""How `rara up` treats services that stop, with small programs in the place of Dagster's."""

import errno
import signal
import sys
import time

import pytest

from rara_assets.contracts.errors import TerminalError
from rara_assets.orchestration.serve import programs, up
from rara_assets_tests.orchestration.running import free_port

LISTEN = (
    "import socket, sys, time; held = socket.create_server(('127.0.0.1', int(sys.argv[1]))); time.sleep(600)"
)
FAIL_ONCE_THERE_IS = 'until [ -e "$0" ]; do sleep 0.01; done; exit 1'
PAUSE = up._RESTART_SECONDS / up._MOST_RESTARTS


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for. Each is cut short."""
    asked, sleep = [], time.sleep
    monkeypatch.setattr(up.time, "sleep", lambda seconds: (asked.append(seconds), sleep(0.02)))
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # pytest keeps its own handlers
    return asked


def test_a_service_that_once_ran_is_started_again_however_often_it_fails(home, monkeypatch, pauses):
    broken, said = home.root / "broken", []
    monkeypatch.setattr(programs, "web_server", lambda _, port: [sys.executable, "-c", LISTEN, str(port)])
    monkeypatch.setattr(programs, "daemon", lambda: ["/bin/sh", "-c", FAIL_ONCE_THERE_IS, broken])

    def say(text):
        if text.startswith("Dagster is at"):
            broken.touch()
        elif text.startswith("Dagster's daemon stopped, and is started again"):
            said.append(pauses.count(PAUSE))
            if len(said) == 8:
                raise KeyboardInterrupt

    up.serve(home.open(), free_port(), say, print)
    assert said == [0, 0, 0, 0, 1, 2, 3, 4]  # from the fifth failure on, it pauses before each start


def test_a_service_that_never_comes_up_ends_the_command(home, monkeypatch, pauses):
    monkeypatch.setattr(programs, "web_server", lambda *_: ["/bin/sh", "-c", "echo no such module; exit 1"])
    monkeypatch.setattr(programs, "daemon", lambda: ["sleep", "600"])
    with pytest.raises(TerminalError, match=r"web server keeps stopping\. Its reason is in .*up\.log"):
        up.serve(home.open(), free_port(), print, print)
    assert (home.root / ".rara/dagster/up.log").read_text().count("no such module") == 5


def test_a_disk_error_is_told_of_and_outlived(home, monkeypatch, pauses):
    monkeypatch.setattr(programs, "web_server", lambda _, port: [sys.executable, "-c", LISTEN, str(port)])
    monkeypatch.setattr(programs, "daemon", lambda: ["sleep", "600"])
    said, changed_at = [], programs.changed_at

    def failing(_):
        raise OSError(errno.EIO, "Input/output error")

    def say(text):
        said.append(text)
        monkeypatch.setattr(programs, "changed_at", failing if len(said) == 1 else changed_at)
        if len(said) == 3:
            raise KeyboardInterrupt

    up.serve(home.open(), free_port(), say, print)
    assert "Input/output error" in said[1] and said[2] == "All is well again."
