import pytest

from rara_assets.testing.sec import SecStandIn
from rara_assets_tests.providers.sec.scenario import turn_on


@pytest.fixture
def edgar(home):
    """SYN1 with its six filings, turned on in `home`."""
    with SecStandIn.synthetic() as stand_in:
        turn_on(home, stand_in)
        yield stand_in
