"""A demo's home after the demo has ended."""

import socket
from datetime import timedelta

import pytest

from rara_assets.contracts import clock
from rara_assets.testing.synthetic.alpaca import sessions


def test_a_demo_home_is_served_afresh_and_never_asks_a_port_that_was_written_down(home):
    days = [day for day in sessions() if clock.today() - timedelta(days=40) <= day < clock.today()][:2]
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        url = f"http://127.0.0.1:{other_program.getsockname()[1]}"
        home.configure(f'[finra]\nbase_url = "{url}"\nretries = 0\ntimeout_seconds = 5\n')
        (home.root / "SYNTHETIC.txt").write_text("`rara demo` made this home. All its data is synthetic.\n")
        home.backfill("finra", *days)
        other_program.setblocking(False)
        with pytest.raises(BlockingIOError):
            other_program.accept()
    assert home.value("SELECT count(DISTINCT trade_date) FROM short_sale_volume_daily") == 2
