import shutil
from datetime import date

from rara_assets.contracts.frames import partition_frame
from rara_assets.contracts.states import Mode
from rara_assets.providers.finra.spec import SHORT_VOLUME
from rara_assets.runs.run import Run
from rara_assets.tables.merge import Replays
from rara_assets.tables.parsing import Batch
from rara_assets.testing.synthetic.finra import file_of

DAYS = {date(2026, 3, 9): "X", date(2026, 3, 10): "Y"}


def test_a_replay_reads_raw_once_and_outlasts_the_deletion_of_staging(home, finra):
    for day, symbol in DAYS.items():
        finra.publish(day, file_of(day, [f"{symbol}|1|0|9|Q"]))
    home.backfill("finra", *DAYS)
    opened, replays = home.open(), Replays(SHORT_VOLUME)
    with Run(opened, "finra", "test", Mode.BACKFILL) as run, opened.database.connect() as connection:
        batch = Batch(run, opened.provider("finra"), connection)
        for day, symbol in DAYS.items():
            partitions = partition_frame(SHORT_VOLUME, [(str(day),)])
            (found,), damaged = replays.earlier_versions(batch, [1, 2], partitions)
            assert (found.rows["symbol"].to_list(), found.scopes["trade_date"].to_list()) == ([symbol], [day])
            assert not damaged
            for folder in ("data/staging", "data/raw/finra"):
                shutil.rmtree(home.root / folder, ignore_errors=True)
    assert not list(home.root.glob("data/*/.incoming/*"))
