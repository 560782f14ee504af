"""Goes through many rows in bounded memory, and reads their files on threads, where hashes run at once."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

from psycopg.rows import dict_row

from rara_assets.catalog.database import Row
from rara_assets.home import Home

T = TypeVar("T")
R = TypeVar("R")

_THREADS = min(os.cpu_count() or 1, 8)
_ITEMS_PER_TASK = 16


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """The results in order. Only a few items are taken ahead, so memory does not grow with their number."""
    waiting, started = iter(items), deque[Future[list[R]]]()
    with ThreadPoolExecutor(_THREADS) as pool:
        while group := list(islice(waiting, _ITEMS_PER_TASK)):
            started.append(pool.submit(lambda own: [work(each) for each in own], group))
            if len(started) > 2 * _THREADS:
                yield from started.popleft().result()
        while started:
            yield from started.popleft().result()


def streamed(home: Home, query: Any, parameters: Any = None) -> Iterator[Row]:
    """A query's rows as they arrive, from one snapshot."""
    with home.database.connect() as connection:
        yield from connection.cursor(row_factory=dict_row).stream(query, parameters, size=500)
