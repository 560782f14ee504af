"""Dagster's Celery launcher on the home's Redis, so that no URL or password stands in `dagster.yaml`."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

from dagster import Field, StringSource
from dagster_celery.launcher import CeleryRunLauncher

from rara_assets.home import Home
from rara_assets.orchestration.instance_storage import TerminatesCommands
from rara_assets.orchestration.serve.workers import redis_url

# dagster-celery declares its task anew for each run.
warnings.filterwarnings("ignore", "Task name 'execute_job' is already registered")


class RunLauncher(TerminatesCommands, CeleryRunLauncher):
    @property
    def supports_check_run_worker_health(self) -> bool:
        """Leave this to the reaper, since Celery reports a killed worker's task as running for good."""
        return False

    @classmethod
    def config_type(cls) -> Any:
        return {"home": Field(StringSource, is_required=False)}

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> Self:
        url = redis_url(Home(config_value.get("home")))
        return cls(default_queue="dagster", broker=url, backend=url, inst_data=inst_data)
