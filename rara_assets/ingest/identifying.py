"""Copies each file of an import, and has the provider tell what it is."""

import mimetypes
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError
from rara_assets.ingest.local_files import LocalFile, LocalFiles
from rara_assets.providers.port import Provider
from rara_assets.storage.disk import Scratch
from rara_assets.storage.drafts import Draft, Payload

IdentifiedFile = tuple[LocalFile, Draft | BadObjectError]
Identified = Iterator[IdentifiedFile]


@dataclass(frozen=True)
class ImportRequest:
    paths: Sequence[Path]
    replace: bool = False
    options: Mapping[str, str] = field(default_factory=dict)  # the provider's own, such as a facility
    begun: Identified | None = None  # its files, if another process is already reading them


def identify_files(
    provider: Provider[Any], scratch: Scratch, request: ImportRequest, *, only_looking: bool = False
) -> Identified:
    files = LocalFiles(scratch, provider.largest_import_bytes, only_looking=only_looking)
    for file in files.walk(request.paths):
        if isinstance(file.content, BadObjectError):
            yield file, file.content
            continue
        content_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        payload = Payload(file.content, file.url, clock.now(), content_type)
        try:
            yield file, provider.identify(file.name, payload, request.options, partial(scratch.spool, "raw"))
        except BadObjectError as error:
            yield file, error
