"""One small object of every kind from each real provider. Nothing is stored.

These run only with `-m live`, and take their keys from LIVE_FRED_API_KEY, LIVE_APCA_API_KEY_ID,
LIVE_APCA_API_SECRET_KEY and LIVE_SEC_USER_AGENT.
"""

import json
import os

import pytest

pytestmark = pytest.mark.live

SET_UPS = {
    "finra": ("", []),
    "fred": ('series = ["GDP"]', ["FRED_API_KEY"]),
    "alpaca": ('symbols = ["AAPL"]\ntimeframes = ["1D", "1Min"]', ["APCA_API_KEY_ID", "APCA_API_SECRET_KEY"]),
    "sec": ('companies = ["MSFT"]\nuser_agent = {SEC_USER_AGENT}', ["SEC_USER_AGENT"]),
}


@pytest.mark.parametrize("source", SET_UPS)
def test_every_kind_of_object_parses_and_has_no_unknown_field(home, source):
    settings, needed = SET_UPS[source]
    if missing := [f"LIVE_{name}" for name in needed if not os.environ.get(f"LIVE_{name}")]:
        pytest.skip(f"{' and '.join(missing)} must be set")
    keys = {name: json.dumps(os.environ[f"LIVE_{name}"]) for name in needed}
    home.configure(f"[{source}]\n{settings.format(**keys)}\n", **keys)
    (finding,) = (each for each in home.json("doctor") if each["check"] == source)
    assert finding["state"] == "ok", finding["message"]
    assert "rows" in finding["message"] and not home.files()
