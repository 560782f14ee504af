import pytest

from rara_assets.testing.conformance import MemoryLane


@pytest.fixture
def lane():
    return MemoryLane()
