"""Lets an iterator run ahead of its reader, on a thread of its own."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def read_ahead(items: Iterator[T], most: int) -> Iterator[Iterator[T]]:
    """The same items, and the same error in its place. Nothing is still running once the block is left."""
    pool = ThreadPoolExecutor(1, "read")

    def take_one() -> list[T]:
        return list(islice(items, 1))

    def in_order() -> Iterator[T]:
        while taken := started.popleft().result():
            started.append(pool.submit(take_one))
            yield from taken

    try:
        started = deque(pool.submit(take_one) for _ in range(most))
        yield in_order()
    finally:
        pool.shutdown(cancel_futures=True)
