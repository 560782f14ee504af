"""The Celery application of `rara serve worker`."""

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task

from rara_assets.home import Home
from rara_assets.orchestration.serve.workers import redis_url

_url = redis_url(Home())
app = make_app({"broker": _url, "backend": _url})  # type: ignore[no-untyped-call]
app.conf.update(
    task_default_queue="dagster",
    worker_concurrency=1,  # a run uses several cores by itself
    worker_max_tasks_per_child=1,  # each run reads the settings afresh, and gives its memory back
    worker_disable_prefetch=True,  # a busy worker leaves the next run to an idle one
    worker_prefetch_multiplier=1,
    broker_connection_retry_on_startup=True,
)
create_execute_job_task(app)
