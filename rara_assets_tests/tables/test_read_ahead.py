import itertools
import threading

import pytest

from rara_assets.tables.imports import read_ahead


def test_items_keep_their_order_and_an_error_its_place():
    def items():
        yield from (0, None, [], 3)
        raise OSError("gone")

    taken = []
    with pytest.raises(OSError, match="gone"), read_ahead(items(), 3) as ahead:
        taken.extend(ahead)
    assert taken == [0, None, [], 3]


def test_it_runs_ahead_by_no_more_than_it_may_and_ends_with_its_block():
    numbers, is_ahead, threads = itertools.count(), threading.Event(), set()

    def items():
        for number in numbers:
            threads.add(threading.current_thread())
            if number == 5:
                is_ahead.set()
            yield number

    with read_ahead(items(), 5) as ahead:
        assert next(ahead) == 0
        assert is_ahead.wait(60)
    assert (next(numbers), [each.is_alive() for each in threads]) == (6, [False])
