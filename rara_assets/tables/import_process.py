"""Goes once its last caller has."""

from contextlib import AbstractContextManager, nullcontext

from rara_assets.home import Home
from rara_assets.tables.imports import ImportRequest


def begun(home: Home, source: str, request: ImportRequest) -> AbstractContextManager[ImportRequest]:
    return nullcontext(request)
