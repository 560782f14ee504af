from contextlib import ExitStack

import pytest

from rara_assets_tests.connectors.test_s3 import store  # noqa: F401


@pytest.fixture
def play(home, request):
    """Starts a scenario, in `home` unless another is given."""
    with ExitStack() as stack:
        yield lambda kind, where=home: kind(where, stack, request)
