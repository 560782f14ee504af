"""Takes in files that are already on disk."""

import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from rara_assets.catalog import raw_objects
from rara_assets.catalog.database import Connection
from rara_assets.contracts.errors import BadObjectError, TerminalError
from rara_assets.contracts.states import RawState
from rara_assets.core import quarantine
from rara_assets.core.raw_store import find_duplicate, is_intact
from rara_assets.core.run import NO_DATES, Run
from rara_assets.ingest.identifying import Identified, ImportRequest, identify_files
from rara_assets.ingest.intake import Intake
from rara_assets.ingest.local_files import LocalFile
from rara_assets.ingest.read_ahead import read_ahead
from rara_assets.providers.port import Provider, UnrelatedFileError
from rara_assets.storage.disk import Disk, Scratch, Spooled
from rara_assets.storage.drafts import Draft

_NAMES_SHOWN = 5
_FILES_AHEAD = 500  # copied and identified while those before them are flushed


def _without_rivals(identified: Identified) -> Identified:
    """Of two versions of one object, nothing tells which is meant to replace the other."""
    first: dict[str, tuple[str, str]] = {}
    for file, found in identified:
        if isinstance(found, Draft):
            rival, sha256 = first.setdefault(found.key, (file.name, found.payload.content.sha256))
            if sha256 != found.payload.content.sha256:
                found = BadObjectError(
                    f"{rival} is another version of it. Replace with one of them at a time."
                )
        yield file, found


def _is_passed_over(file: LocalFile, found: Draft | BadObjectError) -> bool:
    return isinstance(found, UnrelatedFileError) and not file.was_named


def holds_all(disk: Disk, connection: Connection, provider: Provider[Any], request: ImportRequest) -> bool:
    """Whether there are files, and every one is loaded already. It stops at the first that is not."""
    intact: list[Future[bool]] = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        scratch = Scratch(Disk(Path(folder)), "survey")
        for file, found in identify_files(provider, scratch, request, only_looking=True):
            if isinstance(found, Draft):
                versions = raw_objects.versions(connection, provider.spec.name, [found.key])
                held = find_duplicate(found, versions.get(found.key, ()), fills_only=not request.replace)
                if not (held and held.state is RawState.LOADED):
                    return False
                intact.append(pool.submit(is_intact, disk, held.sidecar))
            elif not _is_passed_over(file, found):
                return False
            scratch.clear()
    return bool(intact) and all(each.result() for each in intact)


def import_files(
    run: Run, provider: Provider[Any], connection: Connection, intake: Intake, request: ImportRequest
) -> None:
    advance = run.reporter.progress(f"{run.source}: import", None)
    passed_over: list[str] = []
    with (
        nullcontext(request.begun)
        if request.begun
        else read_ahead(identify_files(provider, run.scratch, request), _FILES_AHEAD)
    ) as files:
        for file, found in _without_rivals(files) if request.replace else files:
            if isinstance(found, Draft):
                intake.add([found])
            elif _is_passed_over(file, found):
                passed_over.append(file.name)
            else:
                _refuse(run, connection, file, found, request)
            if not isinstance(found, Draft) and isinstance(file.content, Spooled):
                run.home.disk.remove(file.content.path)
            advance(1)
    intake.commit()
    if passed_over:
        shown = ", ".join(passed_over[:_NAMES_SHOWN]) + (", ..." if len(passed_over) > _NAMES_SHOWN else "")
        run.warn(f"Passed over {len(passed_over)} files that are not {provider.spec.title}: {shown}")
    if not intake.dates and not run.problems:
        raise TerminalError(
            f"Found no {provider.spec.title} files in {', '.join(map(str, request.paths))}. "
            "Name the provider's own files, or a folder or archive that holds them."
        )


def _refuse(
    run: Run, connection: Connection, file: LocalFile, error: BadObjectError, request: ImportRequest
) -> None:
    shown = unquote(file.url.removeprefix("file://"))
    if isinstance(file.content, BadObjectError):  # there are no bytes that could be kept
        run.fail(TerminalError(f"Cannot import {shown}. {error}"), NO_DATES)
        return
    quarantine_id = quarantine.set_aside(
        run,
        connection,
        file.content.file,
        origin=file.url,
        reason=str(error),
        details={"replace": request.replace, "options": dict(request.options)},
    )
    run.count(quarantined=1)
    run.fail(BadObjectError(f"Quarantined {shown} as {quarantine_id}. {error}"), NO_DATES)
