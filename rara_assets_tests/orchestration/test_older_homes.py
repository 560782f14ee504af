"""A home of an earlier release loses its endless pauses, and the private names in Dagster's tables."""

import json

import psycopg

from rara_assets.transport import pacer
from rara_assets_tests.stored.test_stored_homes import unpack
from rara_assets_tests.stored.write_home import HOMES


def test_it_heals_when_it_opens(make_home):
    home = unpack(HOMES / "0.2.0", make_home)
    name = 'Bob\'s "layoffs".pdf'
    told = json.dumps({"message": f"Cannot read {name!r}: encrypted.", "kept": 1})
    asked = json.dumps({"retry_keys": ['"layoffs"].pdf'], "kept": 1})
    with psycopg.connect(home.database_url) as connection:
        connection.execute("UPDATE rate_limits SET next_request_at = now() + interval '30 days'")
        connection.execute("INSERT INTO dagster.event_logs (id, event) VALUES (-1, %s)", [told])
        connection.execute("INSERT INTO dagster.runs (id, run_body) VALUES (-1, %s)", [asked])
    with home.open().database.connect() as connection:
        assert pacer.seconds_to_wait(connection, "finra") == 0
    for query in ("event FROM dagster.event_logs", "run_body FROM dagster.runs"):
        healed = home.value(f"SELECT {query} WHERE id = -1")
        assert "layoffs" not in healed and json.loads(healed)["kept"] == 1
