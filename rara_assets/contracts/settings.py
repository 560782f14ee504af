"""Turns a table of `rara.toml` into a typed object, or says what is wrong with it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Annotated, TypeVar, get_args, get_type_hints
from urllib.parse import urlsplit

import msgspec

from rara_assets.contracts.dates import new_york_day
from rara_assets.contracts.errors import UsageError, suggest

SettingsT = TypeVar("SettingsT", bound=msgspec.Struct)


class ProviderSettings(msgspec.Struct, frozen=True, kw_only=True):
    """The keys that every provider takes."""

    start: date | None = None
    base_url: str | None = None
    requests_per_second: Annotated[float, msgspec.Meta(ge=0.02, le=1e6)] | None = None
    retries: Annotated[int, msgspec.Meta(ge=0, le=20)] = 4
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 60
    unattended: bool = True  # whether its schedule and sensor are on
    schedule: str | None = None  # a cron line, in the provider's time zone
    poll_seconds: Annotated[int, msgspec.Meta(ge=1, le=31 * 86_400)] | None = None

    def __post_init__(self) -> None:
        if self.base_url is None:
            return
        url = urlsplit(self.base_url)
        is_bare = url.path in ("", "/") and not (url.query or url.fragment or "@" in url.netloc)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or not is_bare:
            raise ValueError('base_url takes only a scheme and a host, such as "https://mirror.example.com"')


def convert_settings(table: object, kind: type[SettingsT], name: str) -> SettingsT:
    if not isinstance(table, Mapping):
        raise UsageError(f"rara.toml: {name} must be a table. Write [{name}] on a line of its own.")
    for key in table:
        if key not in kind.__struct_encode_fields__:
            raise UsageError(
                f"rara.toml: [{name}] has no setting {key!r}. {suggest(key, kind.__struct_encode_fields__)}"
            )
    table = dict(table)
    for field in msgspec.structs.fields(kind):
        if field.type in (date, date | None) and field.encode_name in table:
            with suppress(ValueError):  # the conversion names the setting
                table[field.encode_name] = new_york_day(str(table[field.encode_name]))
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, location = str(error).partition(" - at `$.")
        key = re.split(r"[.\[`]", location)[0]
        if "date" in problem:
            problem = "write a date as 2026-01-31"
        elif "Invalid enum value" in problem and (choices := get_args(get_type_hints(kind)[key])):
            problem = f"there is no such choice. {suggest(str(table[key]), map(str, choices))}"
        where = f"[{name}] {key} = {table[key]!r}" if key in table else f"[{name}]"
        raise UsageError(
            f"rara.toml: {where}: {problem}{'' if problem.endswith(('.', '?')) else '.'}"
        ) from None
