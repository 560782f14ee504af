"""Gathers a home's assets, jobs and resources."""

from datetime import date

import dagster as dg

from rara_assets.catalog import raw_objects
from rara_assets.catalog.database import Connection
from rara_assets.contracts import clock
from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.states import Stage
from rara_assets.core.reporter import Reporter
from rara_assets.datasets.polling import Poll
from rara_assets.home import Home
from rara_assets.ingest.holdings import CatalogHoldings
from rara_assets.orchestration.document_assets import (
    DocumentIOManager,
    document_assets,
    document_io_manager_key,
)
from rara_assets.orchestration.io_managers import ManifestIOManager, io_manager_key
from rara_assets.orchestration.partitions import date_partitions
from rara_assets.orchestration.provider_assets import provider_assets
from rara_assets.orchestration.resources import RESOURCE_KEY, Rara
from rara_assets.providers.registry import provider_names, provider_spec


def job_name(source: str) -> str:
    return f"{source.replace('-', '_')}_sync"


def resources(home: Home, reporter: Reporter | None = None, poll: Poll | None = None) -> dict[str, object]:
    return {
        RESOURCE_KEY: dg.ResourceDefinition.hardcoded_resource(Rara(home, reporter or Reporter(), poll)),
        **{io_manager_key(stage): ManifestIOManager(home, stage) for stage in Stage},
        **{document_io_manager_key(stage): DocumentIOManager(home, stage) for stage in DocumentStage},
    }


def provider_definitions(connection: Connection, source: str, start: date) -> dg.Definitions:
    spec = provider_spec(source)
    assets = provider_assets(spec, date_partitions(connection, spec, start))
    job = dg.define_asset_job(
        job_name(source),
        selection=[assets],
        description=f"Fetches {spec.title} for a range of dates, and loads it.",
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(assets=[assets], jobs=[job])


def document_definitions(connection: Connection, source: str) -> dg.Definitions:
    today = clock.now().date()
    assets = document_assets(source, min(raw_objects.first_logical_date(connection, source) or today, today))
    job = dg.define_asset_job(
        job_name(source),
        selection=[assets],
        description=f"Today's partition syncs {source} and publishes. A past one checks that day's files.",
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(assets=[assets], jobs=[job])


def build_definitions(home: Home) -> dg.Definitions:
    """Every source that is on, and every one that holds imported data."""
    sources = []
    with home.database.connect() as connection:
        for name in provider_names():
            starts = [raw_objects.first_logical_date(connection, name)]
            if name in home.settings.providers:
                starts.append(home.provider(name).start(CatalogHoldings(home.disk, connection, name)))
            if any(starts):
                sources.append(provider_definitions(connection, name, min(filter(None, starts))))
        sources += [document_definitions(connection, name) for name in home.settings.documents]
    return dg.Definitions.merge(dg.Definitions(), dg.Definitions(resources=resources(home)), *sources)
