import random

import polars as pl

from rara_assets.contracts.frames import in_order

SCHEMA = {"text": pl.String, "number": pl.Int64, "flag": pl.Boolean}
CHOICES = (["a", "B", "é", "", None], [-1, 2, None], [False, True, None])


def test_rows_come_in_order_and_are_only_copied_if_they_were_not():
    for seed in range(300):
        draw = random.Random(seed)
        keys = [tuple(map(draw.choice, CHOICES)) for _ in range(draw.randint(0, 12))]

        def rank(row):
            return [(value is None, value) for value in row[:3]]

        keys.sort(key=rank)
        if keys and draw.random() < 0.7:
            keys.insert(draw.randrange(len(keys)), keys.pop(draw.randrange(len(keys))))
        rows = [(*key, position) for position, key in enumerate(keys)]
        frame = pl.DataFrame(rows, {**SCHEMA, "position": pl.Int64}, orient="row")
        ordered = in_order(frame, list(SCHEMA))
        assert ordered.rows() == sorted(rows, key=rank), seed
        assert (ordered is frame) == (rows == sorted(rows, key=rank)), seed
