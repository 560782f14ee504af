from collections import Counter
from contextlib import ExitStack

import pytest

from rara_assets_tests.connectors.test_s3 import store  # noqa: F401


@pytest.fixture
def play(home, request):
    """Starts a scenario, in `home` unless another is given."""
    with ExitStack() as stack:
        yield lambda kind, where=home: kind(where, stack, request)


@pytest.fixture(autouse=True)
def _quick_clients(monkeypatch, tmp_path):
    """The stand-ins speak plain HTTP, and loading certificates would be a tenth of each trial."""
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))


def pytest_terminal_summary(terminalreporter):
    """Print how many faults struck in the sweeps that passed."""
    totals = Counter()
    for report in terminalreporter.stats.get("passed", ()):
        totals.update({name: n for name, n in report.user_properties if name.startswith(("fault", "kills"))})
    for name, count in sorted(totals.items()):
        terminalreporter.write_line(f"{name}: {count}")
