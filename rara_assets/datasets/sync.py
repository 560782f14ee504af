"""One sync of a document source: recover, commit pages, make artifacts, publish."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import date

from rara_assets.catalog import dataset_artifacts, document_sources
from rara_assets.connectors import MassDeletionError, ShutOutError
from rara_assets.contracts.documents import DocumentStage, SourceState
from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.states import RunStatus
from rara_assets.core.run import Run
from rara_assets.datasets.artifacts import Artifacts, regenerate
from rara_assets.datasets.lease import LEASE_SECONDS, Lease
from rara_assets.datasets.pages import PageLog, make_private
from rara_assets.datasets.parsers import Parsers
from rara_assets.datasets.polling import Poll
from rara_assets.datasets.publish import Publication
from rara_assets.datasets.recipe import recipe_of
from rara_assets.home.documents import DocumentSource, LaneSettings


@dataclass(frozen=True, kw_only=True)
class SyncOptions:
    stages: Collection[DocumentStage] = tuple(DocumentStage)  # without `raw`, the source is not called
    allow_deletes: bool = False
    refetch: bool = False  # list the source, whatever its cursor says
    retry_keys: Collection[str] = ()  # quarantined documents to parse again
    poll: Poll | None = None  # one that was begun before the run
    lease_seconds: float = LEASE_SECONDS


def sync(run: Run, options: SyncOptions | None = None) -> None:
    """A sync that fails midway publishes nothing, and the next goes on from its last durable page."""
    options, home = options or SyncOptions(), run.home
    source = home.document_source(run.source)
    recipe = recipe_of(source)
    derives = any(stage is not DocumentStage.RAW for stage in options.stages)
    with (
        home.database.connect() as connection,
        Lease(run, connection, options.lease_seconds) as lease,
        Parsers(home.root, recipe, source.lane) as parsers,
    ):
        make_private(run)
        log, artifacts = PageLog(lease, source.connector), Artifacts(lease, recipe, parsers)
        log.recover()
        artifacts.set_aside_orphans()
        failure = None
        if DocumentStage.RAW in options.stages:
            failure = _fetch(lease, source, options, log, artifacts if derives else None)
        run.advance(RunStatus.RAW_SAVED)
        if derives:
            publication = Publication(lease, artifacts, options.retry_keys)
            publication.prepare()
            run.advance(RunStatus.STAGED)
            if DocumentStage.DATASET_VERSION in options.stages:
                publication.commit()
                run.advance(RunStatus.STRUCTURED_WRITTEN)
        if failure:
            raise failure


def mend(run: Run, first: date = date.min, last: date = date.max) -> None:
    """Check the artifacts made on these days, and make the damaged ones again. It moves no mark."""
    source = run.home.settings.documents.get(run.source)
    settings = source.lane if source else LaneSettings(connector="")
    make_private(run)
    with run.home.database.connect() as connection:
        for number, pack in dataset_artifacts.packs(connection, run.source, first, last).items():
            if run.home.disk.sha256(pack.path) != pack.sha256:
                try:
                    regenerate(run, connection, number, pack, settings)
                except RaraError as error:
                    run.fail(error, (pack.logical_date, pack.logical_date))


def _fetch(
    lease: Lease, source: DocumentSource, options: SyncOptions, log: PageLog, artifacts: Artifacts | None
) -> RaraError | None:
    """Commit every page. Returns a failure that is to be raised only after publishing."""
    state, poll = document_sources.get(lease.connection, source.name), options.poll
    if poll is None or not (
        poll.state.state != SourceState.SYNCING
        and (poll.state.fence + 1, poll.state.last_page) == (lease.fence, state.last_page)
    ):
        poll = Poll(
            lease.run.home, source, state, allow_deletes=options.allow_deletes, refetch=options.refetch
        )
    advance = lease.run.reporter.progress(f"{source.name}: reading", None)
    with closing(poll):
        try:
            for page in poll:
                documents = log.commit(page)
                advance(len(page.records))
                if artifacts:
                    artifacts.request({artifacts.key_of(each): each for each in documents})
        except (MassDeletionError, ShutOutError) as error:
            return error  # its ACL changes still apply
        except RaraError as error:
            # A new recipe needs only stored raw, so it does not wait for the source to come back.
            is_level = log.last_page == state.published_page
            if artifacts and is_level and state.recipe not in (None, artifacts.recipe.digest):
                return error
            raise
    return None
