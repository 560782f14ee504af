from datetime import date

import pytest

from rara_assets.contracts.dates import parse_date


@pytest.mark.parametrize(
    "spelling",
    ["2026-03-13", "20260313", "2026/3/13", " 2026.03.13 ", "3/13/2026", "13.03.2026", "Mar 13, 2026"],
)
def test_a_spelling_with_one_reading(spelling):
    assert parse_date(spelling) == date(2026, 3, 13)


@pytest.mark.parametrize(
    "spelling",
    [
        "03/11/2026",
        "2026-03",
        "March 3",
        "46092",
        "260313",
        "13/03/26",
        "2026-13-01",
        "2026-02-30",
        "",
        "soon",
    ],
)
def test_any_other_is_refused(spelling):
    with pytest.raises(ValueError, match="2026-01-31"):
        parse_date(spelling)
