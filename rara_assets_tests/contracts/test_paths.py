from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rara_assets.contracts import paths
from rara_assets.contracts.errors import ContractError

NAMES = st.text(max_size=12) | st.sampled_from(
    ["..", ".", "../x", "BRK/B", "A.V2", "X.JSON.META", "_SUCCESS"]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(NAMES, NAMES)
def test_outside_names_stay_inside_distinct_and_reversible(name, other):
    segment = paths.escape(name)
    assert paths.unescape(segment) == name
    assert "/" not in segment and segment[0] not in "._" and segment.isascii()
    assert (segment.lower() == paths.escape(other).lower()) == (name == other)


def test_usual_names_stay_readable():
    assert [*map(paths.escape, ["AAPL", "BRK.B", "2026-03-11", "BRK/B", "TpC"])] == [
        *("AAPL", "BRK.B", "2026-03-11", "BRK%2FB", "T%70C")
    ]


def test_very_long_names_fit_a_disk_and_stay_distinct():
    first, second = paths.escape("x" * 5000 + "a"), paths.escape("x" * 5000 + "b")
    assert first != second and len(first) <= 160


def test_a_raw_path_parses_back():
    path = paths.raw("alpaca", date(2026, 3, 12), "daily/BRK.B.json", version=2)
    assert path == "data/raw/alpaca/2026-03-12/daily/BRK.B.v2.json"
    assert paths.parse_raw(path) == ("alpaca", date(2026, 3, 12), "daily/BRK.B.v2.json")


@pytest.mark.parametrize("key", ["../../x", "a//b", "a\\b"])
def test_a_key_cannot_leave_its_folder(key):
    with pytest.raises(ContractError):
        paths.raw("s", date(2026, 1, 1), key)


def test_a_path_that_is_not_of_raw_names_the_next_step():
    with pytest.raises(ContractError, match="as `rara lineage` shows it"):
        paths.parse_raw("data/raw/finra")
