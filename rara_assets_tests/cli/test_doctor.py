import json
from collections import namedtuple
from contextlib import ExitStack
from datetime import timedelta

import pytest

from rara_assets.contracts import clock
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.finra import SERVER_ERROR, FinraStandIn
from rara_assets.testing.fred import FredStandIn
from rara_assets.testing.sec import SecStandIn
from rara_assets.testing.synthetic.finra import daily_file
from rara_assets.testing.synthetic.fred import revised_series

WRONG_KEY = "0123456789abcdef0123456789abcdee"


@pytest.fixture
def servers(home):
    found = {
        "finra": FinraStandIn(),
        "fred": FredStandIn(),
        "alpaca": AlpacaStandIn.synthetic(["SYNA"]),
        "sec": SecStandIn.synthetic(),
    }
    for day in (clock.today() - timedelta(days=back) for back in range(15)):
        found["finra"].publish(day, daily_file(day, rows=1))
    found["fred"].add_series(
        revised_series("OUT", years=range(clock.today().year - 2, clock.today().year - 1))
    )
    own = {
        "finra": "",
        "fred": 'series = ["OUT"]',
        "alpaca": 'symbols = ["SYNA"]',
        "sec": 'user_agent = "Example Fund ops@example.com"\ncompanies = ["SYN1"]',
    }
    with ExitStack() as stack:
        tables = [
            f'[{name}]\nbase_url = "{stack.enter_context(server).url}"\n{own[name]}\n'
            for name, server in found.items()
        ]
        (home.root / "docs").mkdir()
        (home.root / "docs" / "a.txt").write_text("A")
        home.configure(
            "".join(tables) + '[documents.notes]\nconnector = "folder"\npath = "docs"\n',
            FRED_API_KEY=found["fred"].api_key,
            APCA_API_KEY_ID=found["alpaca"].key_id,
            APCA_API_SECRET_KEY=found["alpaca"].secret_key,
        )
        (home.root / ".env").chmod(0o600)
        yield found


def findings(home, exit_code):
    return {each["check"]: each for each in home.json("doctor", exit_code=exit_code)}


def test_a_sound_home_has_every_kind_of_object_parsed_and_stores_nothing(home, servers):
    found = findings(home, 0)

    assert {found[name]["state"] for name in ("settings", ".env", "database", "notes", *servers)} == {"ok"}
    assert all("rows" in found[name]["message"] for name in servers)
    asked = " ".join(request.path for server in servers.values() for request in server.requests)
    for kind in (
        "shvol",
        "observations",
        "vintagedates",
        "bars",
        "corporate-actions",
        "tickers",
        "companyfacts",
    ):
        assert kind in asked
    assert max(len(server.requests) for server in servers.values()) <= 6
    assert home.files() == {}
    assert home.value("SELECT count(*) FROM job_runs") == 0


def test_a_field_that_is_new_to_rara_is_named(home, servers):
    servers["fred"]._series["OUT"].info["licence"] = "any"
    fred = findings(home, 0)["fred"]
    assert (fred["state"], "keeps only in raw: licence." in fred["message"]) == ("warning", True)


def test_every_fault_is_told_at_once_with_its_remedy_and_no_secret(home, servers, monkeypatch):
    monkeypatch.setenv("FRED_API_KEY", WRONG_KEY)
    monkeypatch.setenv("APCA_API_SECRET_KEY", WRONG_KEY)
    servers["finra"].reply_next(SERVER_ERROR, times=9)
    settings = home.root / "rara.toml"
    settings.write_text(
        settings.read_text().replace("user_agent", "# user_agent").replace('"docs"', '"gone"')
    )
    (home.root / ".env").chmod(0o644)

    found = findings(home, 1)

    for name, state, remedy in [
        (".env", "warning", "chmod 600"),
        ("fred", "failed", "FRED_API_KEY"),
        ("alpaca", "failed", "APCA_API_SECRET_KEY"),
        ("finra", "failed", "HTTP 503"),
        ("sec set-up", "failed", "set user_agent"),
        ("sec", "skipped", "sec set-up"),
        ("notes", "failed", "gone"),
    ]:
        assert (found[name]["state"], remedy in found[name]["message"]) == (state, True), found[name]
    assert [len(server.requests) for server in servers.values()] == [1, 1, 1, 0]
    assert WRONG_KEY not in json.dumps(found)


def test_keys_are_checked_while_the_database_is_down(home, servers, monkeypatch, tmp_path):
    monkeypatch.setenv("RARA_DATABASE_URL", f"postgresql://rara:{WRONG_KEY}@/rara?host={tmp_path}")

    shown = home.rara("doctor", exit_code=1).stdout
    found = findings(home, 1)

    assert "Check RARA_DATABASE_URL" in shown
    assert WRONG_KEY not in shown
    assert [found[name]["state"] for name in ("database", "fred set-up", "fred")] == [
        "failed",
        "ok",
        "skipped",
    ]


def test_wrong_settings_get_a_suggestion_and_the_rest_is_still_checked(home):
    home.configure("[finnra]\n")
    found = findings(home, 1)
    assert "Did you mean 'finra'" in found["settings"]["message"]
    assert found["database"]["state"] == "ok"


def test_a_folder_that_is_no_home_is_left_as_it_is(home):
    (home.root / ".env").unlink()
    assert "rara init" in findings(home, 1)["settings"]["message"]
    assert not any(home.root.iterdir())


@pytest.mark.parametrize(("free", "state"), [(10**7, "failed"), (10**9, "warning"), (10**11, "ok")])
def test_free_space(home, monkeypatch, free, state):
    home.configure("")
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(free))
    assert findings(home, int(state == "failed"))["disk"]["state"] == state
