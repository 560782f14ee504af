from contextlib import ExitStack, closing

import pytest

from rara_assets.contracts.settings import ProviderSettings
from rara_assets.storage.disk import Scratch
from rara_assets.testing.server import Reply, StandIn
from rara_assets.transport.client import HttpClient
from rara_assets.transport.endpoint import Endpoint
from rara_assets.transport.pacer import Pacer


class Plain(StandIn):
    def answer(self, request):
        return Reply(b"fine", gzip=True)


@pytest.fixture
def server():
    with Plain() as stand_in:
        yield stand_in


@pytest.fixture
def make_client(home, server):
    with ExitStack() as stack:

        def make(*, rate=1000, retries=0, timeout=30, **endpoint):
            opened = home.open()
            pacer = Pacer(stack.enter_context(opened.database.connect()), "trial", rate)
            client = HttpClient(
                Endpoint(**{"host": server.url, "requests_per_second": rate} | endpoint),
                ProviderSettings(retries=retries, timeout_seconds=timeout),
                pacer,
                Scratch(opened.disk, "trial"),
            )
            return stack.enter_context(closing(client))

        yield make
