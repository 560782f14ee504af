"""Defines the record beside every raw object. With the payload, it is all that a rebuild needs."""

from datetime import date, datetime
from typing import Annotated, Any

import msgspec

from rara_assets.contracts.errors import ContractError, TerminalError
from rara_assets.contracts.states import Mode

FORMAT_VERSION = 1

_Text = Annotated[str, msgspec.Meta(min_length=1)]
_Sha256 = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


class Checkpoint(msgspec.Struct, frozen=True, omit_defaults=True):
    """Progress that holds once an object is loaded: these entities are complete for these days."""

    stream: str
    entities: tuple[str, ...]
    first_date: date | None = None
    last_date: date | None = None
    cursor: str | None = None  # never moved by a backfill or an import


class Link(msgspec.Struct, frozen=True):
    """One version of another raw object."""

    raw_path: str
    sha256: str
    run_id: str
    fetched_at: datetime


class Sidecar(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    run_id: _Text
    job_name: _Text
    source: _Text
    source_url: _Text
    http_status: int | None
    fetched_at: Annotated[datetime, msgspec.Meta(tz=True)]
    content_type: str
    payload_bytes: int
    sha256: _Sha256
    mode: Mode
    source_identifier: dict[str, Any]
    parser_hint: dict[str, Any]
    raw_path: _Text
    object_key: _Text
    version: int
    previous_sha256: _Sha256 | None
    sequence: int  # orders all of a source's objects; the clock does not
    logical_date: date
    replace: bool = False  # an operator let it replace and remove rows, however many
    parent: Link | None = None  # the object that this one was cut from
    parts: dict[str, Link] = {}  # by key: the objects that are parsed together with this one
    checkpoints: tuple[Checkpoint, ...] = ()

    def __post_init__(self) -> None:
        if "object_type" not in self.parser_hint:
            raise ValueError("parser_hint has no object_type")

    @property
    def object_type(self) -> str:
        return str(self.parser_hint["object_type"])

    @property
    def fills_only(self) -> bool:
        return self.mode is Mode.IMPORT and not self.replace

    @property
    def link(self) -> Link:
        return Link(self.raw_path, self.sha256, self.run_id, self.fetched_at)

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


_DECODER = msgspec.json.Decoder(Sidecar)


def decode_sidecar(content: bytes | str, path: str) -> Sidecar:
    try:
        sidecar = _DECODER.decode(content)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ContractError(f"The sidecar of {path} is not valid: {error}. Run `rara verify`.") from None
    if sidecar.format_version > FORMAT_VERSION:
        raise TerminalError(f"{path} was written by a newer release of RARA. Upgrade RARA to open this home.")
    return sidecar
