"""Configures Dagster to send runs to Celery workers, which it does once RARA_REDIS_URL is set."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import dagster as dg

from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.secrets import conceal
from rara_assets.home import Home

_URL, _PASSWORD = "RARA_REDIS_URL", "RARA_REDIS_PASSWORD"
_DAYS_PER_RUN = 250
_RUNS_AT_ONCE = 2


def has_workers(home: Home) -> bool:
    return _URL in home.secrets


def redis_url(home: Home) -> str:
    """Return the URL of Redis. It holds the password, so it goes to Celery and nowhere else."""
    url = urlsplit(home.secrets.require(_URL, "Workers need it: redis://HOST:6379."))
    conceal(url.password or "")
    if url.scheme not in ("redis", "rediss") or not url.hostname:
        raise UsageError(f"{_URL} is not a Redis URL. Write it as redis://HOST:6379.")
    if not find_spec("dagster_celery"):
        raise UsageError(f"{_URL} is set, but Celery is missing. Run: pip install 'rara-assets[celery]'")
    if url.scheme == "rediss" and "ssl_cert_reqs" not in parse_qs(url.query):
        # Celery's broker would not check the certificate, and its backend would refuse to start.
        url = url._replace(query=f"{url.query}&ssl_cert_reqs=required".lstrip("&"))
    if url.password:
        return url.geturl()
    password = home.secrets.require(_PASSWORD, "Whoever can write to Redis can start runs.")
    host = url.netloc.rpartition("@")[2]
    return url._replace(netloc=f"{url.username or ''}:{quote(password, safe='')}@{host}").geturl()


def backfill_policy(home: Home) -> dg.BackfillPolicy:
    """Cut a backfill into several runs if there are workers, since each takes a whole run."""
    if not has_workers(home):
        return dg.BackfillPolicy.single_run()
    return dg.BackfillPolicy.multi_run(_count(home, "RARA_DAYS_PER_RUN", _DAYS_PER_RUN))


def instance_settings(home: Home, settings: dict[str, Any]) -> dict[str, Any]:
    """Add the Celery launcher. Runs wait in Dagster's queue, because one that waits in Redis times out."""
    if not has_workers(home):
        return settings
    redis_url(home)
    concurrency = settings.get("concurrency", {})
    runs = concurrency.get("runs", {}) | {
        "max_concurrent_runs": _count(home, "RARA_WORKERS", _RUNS_AT_ONCE),
    }
    launcher = {
        "module": "rara_assets.orchestration.serve.celery_launcher",
        "class": "RunLauncher",
        "config": {"home": str(home.root)},
    }
    # The reaper sees a run only once it has started. This fails one that Redis or a worker lost before that.
    monitoring = settings.get("run_monitoring", {}) | {"enabled": True, "start_timeout_seconds": 900}
    return settings | {
        "run_launcher": launcher,
        "concurrency": concurrency | {"runs": runs},
        "run_monitoring": monitoring,
    }


def _count(home: Home, name: str, default: int) -> int:
    given = home.secrets.get(name, str(default))
    if not given.isdecimal() or not int(given):
        raise UsageError(f"{name} must be a whole number above 0, such as {default}.")
    return int(given)
