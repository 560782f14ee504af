"""`rara status` counts all the space that a home takes."""

import shutil

from rara_assets.testing.synthetic.finra import file_of
from rara_assets_tests.promises.scenarios import DAYS


def test_staging_and_postgres_count(home, finra):
    finra.publish(DAYS[0], file_of(DAYS[0], [f"S{number}|1|0|9|Q" for number in range(5000)]))
    home.backfill("finra", DAYS[0])

    for _ in ("with staging", "without"):
        (source,) = home.json("status")
        files = sum(file.stat().st_size for file in (home.root / "data").rglob("*") if file.is_file())
        used = files + home.value("SELECT pg_database_size(current_database())")
        shown = sum(size for name, size in source.items() if name.endswith("_bytes"))
        assert abs(shown - used) < used * 0.02
        shutil.rmtree(home.root / "data/staging", ignore_errors=True)
