"""Each provider's run at its time of publication."""

from collections.abc import Iterator

import dagster as dg

from rara_assets.contracts.errors import UsageError
from rara_assets.home import Home
from rara_assets.orchestration import due_work
from rara_assets.orchestration.names import ACTIVE, UNATTENDED_TAG, job_name
from rara_assets.orchestration.run_requests import poll_runs
from rara_assets.runs import marks


def provider_schedule(home: Home, source: str) -> dg.ScheduleDefinition:
    provider, root = home.provider(source), home.root
    publication, settings = provider.spec.publication, provider.settings

    def tick(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest | dg.SkipReason]:
        found = _evaluate(Home(root), context.instance, source)
        yield from found if isinstance(found, list) else [found]

    try:
        return dg.ScheduleDefinition(
            name=f"{source}_schedule",
            description=f"Fetches the day's {provider.spec.title}, any missed days, and corrections.",
            job_name=job_name(source),
            cron_schedule=settings.schedule or publication.cron,
            execution_timezone=publication.zone.key,
            execution_fn=tick,
            default_status=dg.DefaultScheduleStatus["RUNNING" if settings.unattended else "STOPPED"],
        )
    except dg.DagsterInvalidDefinitionError:
        raise UsageError(
            f"rara.toml: [{source}] schedule = {settings.schedule!r} is not a cron line. "
            f'Write it like "{publication.cron}".'
        ) from None


def _evaluate(home: Home, instance: dg.DagsterInstance, source: str) -> list[dg.RunRequest] | dg.SkipReason:
    """Its runs wait for their turn behind any that people started."""
    if source not in home.settings.providers or marks.is_provider_disabled(home, source):
        return dg.SkipReason(f"{source} is off or disabled.")
    if instance.get_runs_count(dg.RunsFilter(statuses=ACTIVE, tags={UNATTENDED_TAG: source})):
        return dg.SkipReason(f"{source} is being synced already. Its sensor fetches whatever that leaves.")
    provider = home.provider(source)
    with home.database.connect() as connection:
        requests = due_work.catch_up(home, connection, provider)
        for recent in due_work.look_back(home, connection, provider):
            if not requests or requests[0].last < recent.last:  # a new day brings its own look back
                requests.insert(0, recent)
    return poll_runs(source, requests, keyed=True) or dg.SkipReason(f"{source} has no day to ask for yet.")
