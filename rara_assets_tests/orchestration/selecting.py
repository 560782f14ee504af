"""Materializes selections of assets and partitions in this process, as a run from the UI does."""

from contextlib import contextmanager

import dagster as dg

from rara_assets.orchestration.definitions import build_definitions
from rara_assets.orchestration.instance import open_instance
from rara_assets.orchestration.names import range_tags
from rara_assets_tests.orchestration.conftest import QUIET


class Graph:
    def __init__(self, home, instance, source):
        self.instance, self.source = instance, source
        self.definitions = build_definitions(home.open())
        self.partitions = self.definitions.resolve_assets_def(self.key("raw")).partitions_def
        self.job = self.definitions.resolve_job_def(f"{source}_sync")

    def key(self, stage):
        return dg.AssetKey([self.source, stage])

    def run(self, stages, first, last=None):
        """Returns why it failed, or None. `stages` are separated by spaces."""
        result = self.job.execute_in_process(
            QUIET,
            self.instance,
            tags=range_tags(first, last or first),
            asset_selection=[*map(self.key, stages.split())],
            raise_on_error=False,
        )
        return cause_of(result)

    def statuses(self, stage, days):
        """A letter for each day: M if materialized, F if failed, and a dot if missing."""
        found = self.instance.get_status_by_partition(self.key(stage), [*map(str, days)], self.partitions)
        return "".join(status.value[0] if (status := (found or {}).get(str(day))) else "." for day in days)

    def metadata(self, stage, day):
        wanted = dg.AssetRecordsFilter(self.key(stage), asset_partitions=[str(day)])
        (record,) = self.instance.fetch_materializations(wanted, limit=1).records
        return {name: entry.value for name, entry in record.asset_materialization.metadata.items()}

    def load(self, stage, annotation, first, last=None, mapping=None, **metadata):
        """Returns what a user's asset gets as its input."""
        given = []

        @dg.asset(
            ins={"rows": dg.AssetIn(self.key(stage), metadata=metadata, partition_mapping=mapping)},
            partitions_def=self.partitions,
            backfill_policy=dg.BackfillPolicy.single_run(),
        )
        def own(rows: annotation) -> None:
            given.append(rows)

        dg.materialize(
            [*self.definitions.assets, own],
            selection=[own],
            resources=self.definitions.resources,
            tags=range_tags(first, last or first),
            run_config=QUIET,
        )
        return given[0]


def cause_of(result):
    return next((each.step_failure_data.error.message for each in result.get_step_failure_events()), None)


@contextmanager
def graph_of(home, source):
    with open_instance(home.open()) as instance:
        yield Graph(home, instance, source)
