import pytest

from rara_assets_tests.datasets.lane.lanes import Lane


@pytest.fixture
def fake(home):
    return Lane(home, "fake")


@pytest.fixture
def folder(home):
    return Lane(home, "folder")
