"""Checks what a sync needs, and stores nothing. Each finding that is not `ok` says what to do."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.contracts.secrets import storable
from rara_assets.database.connections import value
from rara_assets.home import Home
from rara_assets.home.settings import SECRETS_FILE, SETTINGS_FILE
from rara_assets.providers.registry import is_plug_in, provider_names, provider_spec
from rara_assets.runs.causes import explain_all

_LEAST_FREE_BYTES = 100 * 10**6
_LOW_FREE_BYTES = 5 * 10**9
_SECONDS_TO_ANSWER = 15
_LARGEST_CLOCK_GAP_SECONDS = 60


class Finding(msgspec.Struct, frozen=True):
    check: str
    state: Literal["ok", "warning", "failed", "skipped"]
    message: str


class _Concern(Exception):
    """Nothing fails because of it yet."""


def examine(home: Home) -> Iterator[Finding]:
    yield (settings := _check("settings", partial(_settings, home)))
    if not (home.root / SETTINGS_FILE).is_file():
        return
    yield _check(SECRETS_FILE, partial(_env_file, home))
    yield _check("disk", partial(_disk, home))
    yield (database := _check("database", partial(_database, home)))
    for name in filter(is_plug_in, provider_names()):
        yield _check(f"{name} plug-in", partial(_plug_in, name))
    if settings.state == "failed":
        yield Finding("sources", "skipped", "Mend the settings first.")
        return

    def ask(name: str, check: Callable[[Home, str], str], *needed: Finding) -> Finding:
        if failed := [each.check for each in needed if each.state == "failed"]:
            return Finding(name, "skipped", f"Mend the {failed[0]} first.")
        return _check(name, partial(check, home, name))

    for name in home.settings.providers:
        yield (keys := _check(f"{name} set-up", partial(_provider_set_up, home, name)))
        yield ask(name, _provider, keys, database)
    for name in home.settings.documents:
        yield ask(name, _documents, database)


def _check(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, "ok", storable(check()))
    except _Concern as concern:
        return Finding(name, "warning", storable(str(concern)))
    except Exception as error:
        return Finding(name, "failed", storable(" ".join(str(explain_all(error)).split())))


def _settings(home: Home) -> str:
    file = home.root / SETTINGS_FILE
    if not file.is_file():
        raise UsageError(f"There is no {file}. Run `rara init`, or name another home with --home.")
    if not (sources := [*home.settings.providers, *home.settings.documents]):
        raise _Concern(f"No source is on. Add a table such as [finra] to {file}.")
    return f"{file} turns on {', '.join(sources)}."


def _env_file(home: Home) -> str:
    file = home.root / SECRETS_FILE
    if not file.is_file():
        return "There is none, so keys come from the environment."
    _ = home.secrets
    if file.stat().st_mode & stat.S_IROTH:
        raise _Concern(f"Every user of this machine may read it. Run: chmod 600 {file}")
    return "It is readable, and not by every user."


def _disk(home: Home) -> str:
    folder = data if (data := home.root / "data").exists() else home.root
    if not os.access(folder, os.W_OK | os.X_OK):
        raise TerminalError(f"This user cannot write to {folder}. Check its owner, its mode and its mount.")
    free = shutil.disk_usage(folder).free
    found = f"{folder} has {free / 10**9:,.1f} GB free."
    if free < _LOW_FREE_BYTES:
        kind = TerminalError if free < _LEAST_FREE_BYTES else _Concern
        raise kind(f"{found} Free some space; data/staging can always be deleted.")
    return found


def _database(home: Home) -> str:
    with home.database.connect() as connection:
        version = connection.info.server_version // 10_000
        if value(connection, "SHOW transaction_read_only") == "on":
            raise TerminalError("The database is read-only. Point RARA_DATABASE_URL at the primary server.")
        if value(connection, "SHOW fsync") == "off":
            raise _Concern("The server runs without fsync, so a power cut can ruin it. Set fsync = on.")
        gap = abs((value(connection, "SELECT clock_timestamp()") - clock.now()).total_seconds())
        if gap > _LARGEST_CLOCK_GAP_SECONDS:
            raise _Concern(f"Its clock and this machine's are {gap:,.0f} s apart. Turn on NTP on both.")
    whose = "The private server" if home.database.cluster else "The server of RARA_DATABASE_URL"
    return f"{whose} runs PostgreSQL {version}, and the schema is up to date."


def _plug_in(name: str) -> str:
    return f"It loads: {provider_spec(name).title}."


def _provider_set_up(home: Home, name: str) -> str:
    provider_spec(name).build(home.settings.providers[name], home.root, home.secrets).endpoint()
    return "It has the keys and settings that it needs."


def _provider(home: Home, name: str) -> str:
    from rara_assets.tables.fetching import open_probe, parse_sample
    from rara_assets.tables.parsing import summary

    provider, concerns = home.hasty_provider(name, _SECONDS_TO_ANSWER), []
    with home.database.connect() as connection, open_probe(home.disk, connection, provider) as probe:
        shown = [said] if (said := provider.check_access(probe)) else []
        for sample in provider.samples(probe):
            parsed = parse_sample(provider, probe, sample.draft)
            if error := next(iter(parsed.rejected.values()), None):
                raise TerminalError(f"Cannot read the {sample.kind}. {error}")
            rows = sum(table.versions.rows.height for table in parsed.tables.values())
            shown.append(f"Read the {sample.kind}" + (f": {rows:,} rows." if parsed.tables else "."))
            concerns += [
                f"The {sample.kind} has an odd record. {summary(odd)}" for odd in parsed.odd.values()
            ]
            if unknown := ", ".join(sorted(sample.unknown_fields)):
                concerns.append(f"The {sample.kind} has fields that RARA keeps only in raw: {unknown}.")
    if concerns:
        raise _Concern(" ".join([*shown, *concerns, "Please report this."]))
    if not shown:
        raise _Concern(f"It has no cheap request to check with. Try `rara sync {name}`.")
    return " ".join(shown)


def _documents(home: Home, name: str) -> str:
    from rara_assets.datasets.polling import ask_source

    return "It answers, and has changes to sync." if ask_source(home, name) else "It answers, and is in sync."
