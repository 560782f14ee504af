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
