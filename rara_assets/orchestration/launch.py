"""Runs a source's job in this process, recorded in the home's Dagster instance."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import dagster as dg

from rara_assets.contracts import clock
from rara_assets.contracts.errors import TerminalError
from rara_assets.contracts.secrets import mask
from rara_assets.contracts.states import Mode
from rara_assets.database.connections import Row, rows
from rara_assets.datasets.polling import Poll
from rara_assets.home import Home
from rara_assets.orchestration.definitions import (
    document_definitions,
    document_resources,
    provider_definitions,
    resources,
)
from rara_assets.orchestration.instance import open_instance
from rara_assets.orchestration.names import job_name, step_name
from rara_assets.orchestration.partitions import range_tags
from rara_assets.orchestration.resources import Rara
from rara_assets.runs.run import Reporter

if TYPE_CHECKING:  # a document run does without the market lane's libraries
    from rara_assets.providers.port import Request
    from rara_assets.tables.imports import ImportRequest


def launch_provider(
    home: Home, source: str, request: "Request | ImportRequest | None", reporter: Reporter
) -> Row:
    from rara_assets.providers.port import Request

    config: dict[str, Any] = {}
    start, tags = clock.today(), {}
    if isinstance(request, Request):
        config = {
            "poll": request.mode is Mode.POLL,
            "refetch": request.refetch,
            "allow_deletes": request.allow_deletes,
        }
        start, tags = request.first, range_tags(request.first, request.last)
    elif request:
        config = {
            "import_paths": [str(path.absolute()) for path in request.paths],
            "import_replace": request.replace,
            "import_options": dict(request.options),
        }
    with home.database.connect() as connection:
        definitions = provider_definitions(connection, source, start)
    rara = Rara(home, reporter, to_import=None if isinstance(request, Request) else request)
    return _launch(home, definitions, source, config, tags, resources(rara))


def launch_documents(
    home: Home, source: str, config: Mapping[str, Any], reporter: Reporter, poll: Poll | None = None
) -> Row:
    """Today's partition. `config` holds fields of `DocumentRunConfig`."""
    today = clock.now().date()
    with home.database.connect() as connection:
        definitions = document_definitions(connection, source)
    shown: dict[str, Any] = {"poll": True, **config}
    needed = document_resources(Rara(home, reporter, poll, retry_keys=shown.pop("retry_keys", ())))
    return _launch(home, definitions, source, shown, range_tags(today, today), needed)


def _launch(
    home: Home,
    definitions: dg.Definitions,
    source: str,
    config: Mapping[str, Any],
    tags: Mapping[str, str],
    needed: Mapping[str, object],
) -> Row:
    """The run's row in `job_runs`."""
    bound = dg.Definitions.merge(definitions, dg.Definitions(resources=needed))
    run_config = {
        "ops": {step_name(source): {"config": config}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},  # the reporter speaks instead
    }
    with open_instance(home) as instance:
        result = bound.resolve_job_def(job_name(source)).execute_in_process(
            run_config, instance, tags=tags, raise_on_error=False
        )
    with home.database.connect() as connection:
        found = rows(connection, "SELECT * FROM job_runs WHERE dagster_run_id = %s", [result.run_id])
    failures = [event.step_failure_data.error for event in result.get_step_failure_events()]
    # Dagster takes Ctrl-C for the failure of one run, but it is meant for the whole command.
    if any(error and error.cls_name == "DagsterExecutionInterruptedError" for error in failures):
        raise KeyboardInterrupt
    if not found or (not result.success and found[0]["status"] == "completed"):
        raise TerminalError(
            mask(
                "".join(error.message for error in failures if error)
                or "The run failed. `rara failures` has its log."
            )
        )
    return found[0]
