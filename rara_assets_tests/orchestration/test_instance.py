"""RARA's short cuts leave in Dagster's tables what Dagster itself would."""

import dagster as dg
import pytest
from dagster import deserialize_value
from dagster_postgres import PostgresEventLogStorage

from rara_assets.contracts.errors import UsageError
from rara_assets.orchestration.instance import dagster_home, open_instance
from rara_assets.orchestration.instance_storage import EventLogStorage
from rara_assets.orchestration.names import range_tags
from rara_assets_tests.orchestration.conftest import QUIET

SHAPE = """SELECT relname::text AS name FROM pg_class WHERE relnamespace = 'dagster'::regnamespace
           UNION SELECT name FROM dagster.secondary_indexes UNION TABLE dagster.alembic_version ORDER BY 1"""
UNMIGRATED = "DROP TABLE dagster.alembic_version; DELETE FROM dagster.secondary_indexes"


@pytest.mark.parametrize(
    "loss",
    [
        f"DROP TABLE dagster.runs, dagster.run_tags, dagster.snapshots; {UNMIGRATED}",
        f"DROP INDEX dagster.idx_events_by_run_id; {UNMIGRATED}",
        "DROP TABLE dagster.asset_check_executions, dagster.job_ticks",
        "DROP SCHEMA dagster CASCADE",
    ],
    ids=["killed between tables", "killed before an index", "older tables", "history wiped"],
)
def test_tables_that_are_missing_or_half_made_are_completed(home, loss):
    whole = home.sql(SHAPE)
    home.execute(loss)
    open_instance(home.open()).dispose()
    assert home.sql(SHAPE) == whole


@pytest.mark.filterwarnings("ignore::dagster.BetaWarning")
def test_events_that_share_their_text_are_stored_as_dagster_would_store_them(home, monkeypatch):
    values = [1, 1, 1, 1.0, True, "a", dg.MetadataValue.path("a"), dg.MetadataValue.url("a")]
    values += [{"partition": "2026-01-09"}] * 3 + [{"n": 1}, {"n": True}, 0, 0]
    days = [f"2026-01-{number + 1:02}" for number in range(len(values))]

    @dg.asset(
        partitions_def=dg.DailyPartitionsDefinition(days[0]), backfill_policy=dg.BackfillPolicy.single_run()
    )
    def own(context):
        for day, value in zip(days, values, strict=True):
            context.add_asset_metadata({"value": value}, partition_key=day)
        return dg.MaterializeResult()

    given, store = [], EventLogStorage.store_event_batch
    monkeypatch.setattr(
        EventLogStorage, "store_event_batch", lambda *each: (given.extend(each[1]), store(*each))
    )
    with open_instance(home.open()) as instance:
        dg.materialize([own], instance=instance, tags=range_tags(days[0], days[-1]), run_config=QUIET)
        expected = [PostgresEventLogStorage._event_to_row(instance.event_log_storage, each) for each in given]
    stored = home.sql(
        f"SELECT {', '.join(expected[0])} FROM dagster.event_logs WHERE partition NOTNULL ORDER BY id"
    )

    def timeless(row):
        event = deserialize_value(row["event"], dg.EventLogEntry)
        return row | {"timestamp": None, "event": dg.serialize_value(event._replace(timestamp=0.0))}

    assert len(stored) == 2 * len(days)
    assert [*map(timeless, stored)] == [*map(timeless, expected)]
    tagged = "SELECT count(DISTINCT event_id) FROM dagster.asset_event_tags"
    assert home.value(tagged) == len(days)


@pytest.mark.parametrize("text", ["run_queue: [", "- a list", "run_storage: postgres"])
def test_a_mistake_in_the_homes_own_dagster_yaml_is_named(home, text):
    (home.root / "dagster.yaml").write_text(text)
    with pytest.raises(UsageError, match=r"dagster\.yaml"):
        open_instance(home.open())


def test_the_copy_of_the_homes_own_dagster_yaml_is_as_closed_as_it_is(home):
    (home.root / "dagster.yaml").write_text("nux: {enabled: true}")
    (home.root / "dagster.yaml").chmod(0o600)
    assert (dagster_home(home.open()) / "dagster.yaml").stat().st_mode & 0o777 == 0o600
