"""Gathers a home's assets, checks, jobs, schedules, sensors and resources.

The market lane is imported only where it is used, so that a document run does without its libraries.
"""

from collections.abc import Sequence
from datetime import date

import dagster as dg

from rara_assets.contracts import clock
from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.states import Stage
from rara_assets.database.connections import Connection, value
from rara_assets.home import Home
from rara_assets.orchestration.document_assets import (
    DocumentIOManager,
    document_assets,
    document_io_manager_key,
)
from rara_assets.orchestration.names import chain_keys, job_name
from rara_assets.orchestration.partitions import date_partitions
from rara_assets.orchestration.resources import RESOURCE_KEY, Rara
from rara_assets.orchestration.serve.workers import backfill_policy
from rara_assets.providers.registry import provider_names, provider_spec
from rara_assets.raw import raw_objects


def resources(rara: Rara) -> dict[str, object]:
    from rara_assets.orchestration.io_managers import ManifestIOManager, io_manager_key

    managers = {io_manager_key(stage): ManifestIOManager(rara.home, stage) for stage in Stage}
    return {**managers, **document_resources(rara)}


def document_resources(rara: Rara) -> dict[str, object]:
    return {
        RESOURCE_KEY: dg.ResourceDefinition.hardcoded_resource(rara),
        **{document_io_manager_key(stage): DocumentIOManager(rara.home, stage) for stage in DocumentStage},
    }


def provider_definitions(
    connection: Connection, source: str, start: date, policy: dg.BackfillPolicy | None = None
) -> dg.Definitions:
    from rara_assets.orchestration.provider_assets import provider_assets

    spec = provider_spec(source)
    assets = provider_assets(spec, date_partitions(connection, spec, start), policy)
    return _with_job(source, assets, f"Fetches {spec.title} for a range of dates, and loads it.")


def document_definitions(
    connection: Connection, source: str, reads: Sequence[dg.AssetKey] = ()
) -> dg.Definitions:
    today = clock.now().date()
    assets = document_assets(
        source, min(raw_objects.first_logical_date(connection, source) or today, today), reads
    )
    return _with_job(
        source, assets, f"Today's partition syncs {source} and publishes. A past one checks that day's files."
    )


def _with_job(source: str, assets: dg.AssetsDefinition, description: str) -> dg.Definitions:
    job = dg.define_asset_job(
        job_name(source),
        selection=dg.AssetSelection.assets(*assets.keys).without_checks(),
        description=description,
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(assets=[assets], jobs=[job])


def first_dates(home: Home, connection: Connection) -> dict[str, date]:
    """Of every provider that is on or holds imported data. A backfill's dates count before it has data."""
    from rara_assets.tables.planning import CatalogHoldings

    found = {}
    for name in provider_names():
        query = "SELECT min(first_date) FROM job_runs WHERE source = %s"
        starts = [raw_objects.first_logical_date(connection, name)]
        if name in home.settings.providers:
            starts.append(home.provider(name).start(CatalogHoldings(home.disk, connection, name)))
            starts.append(value(connection, query, [name]))
        if any(starts):
            found[name] = min(filter(None, starts))
    return found


def build_definitions(
    home: Home, executor: dg.ExecutorDefinition | None = dg.in_process_executor
) -> dg.Definitions:
    """`executor` runs the UI's backfills. Pass None to merge with definitions that have their own."""
    from rara_assets.orchestration.checks import source_checks
    from rara_assets.orchestration.schedules import provider_schedule
    from rara_assets.orchestration.sensors import source_sensor
    from rara_assets.orchestration.watch import watch_sensors

    providers, documents = home.settings.providers, home.settings.documents
    with home.database.connect() as connection:
        starts = first_dates(home, connection)
        policy = backfill_policy(home)
        chains = [provider_definitions(connection, name, start, policy) for name, start in starts.items()]
        filings = chain_keys("sec")[-1:] if "sec" in starts else []
        for name, source in documents.items():
            chains.append(
                document_definitions(connection, name, filings if source.connector == "edgar" else ())
            )
    sources = [*starts, *documents]
    around = dg.Definitions(
        asset_checks=[source_checks(home, name) for name in sources],
        schedules=[provider_schedule(home, name) for name in providers],
        sensors=[
            *(source_sensor(home, name, starts.get(name, date.min)) for name in (*providers, *documents)),
            *watch_sensors(home, sources),
        ],
        resources=resources(Rara(home)),
        executor=executor,
    )
    return dg.Definitions.merge(dg.Definitions(), around, *chains)
