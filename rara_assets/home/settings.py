"""Reads `rara.toml` and `.env`."""

import io
import os
import re
import tomllib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

from rara_assets.contracts.errors import BadObjectError, UsageError, suggest
from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.settings import ProviderSettings, convert_settings
from rara_assets.contracts.text import decode_text
from rara_assets.home import documents
from rara_assets.home.documents import DocumentSource
from rara_assets.providers.registry import is_provider, provider_names, provider_spec

SETTINGS_FILE = "rara.toml"
SECRETS_FILE = ".env"
_LARGEST_FILE = 10 << 20


@dataclass(frozen=True)
class Settings:
    providers: dict[str, ProviderSettings] = field(default_factory=dict)
    documents: dict[str, DocumentSource] = field(default_factory=dict)


def read_settings(root: Path) -> Settings:
    tables = _parse(_read(root / SETTINGS_FILE))
    document_tables = tables.pop(documents.TABLE, {})
    for name in tables:
        if not is_provider(name):
            known = [*provider_names(), documents.TABLE]
            raise UsageError(f"rara.toml: there is no table [{name}]. {suggest(name, known)}")
    return Settings(
        {
            name: convert_settings(table, provider_spec(name).settings_type, name)
            for name, table in tables.items()
        },
        documents.read_sources(document_tables, provider_names() if document_tables else ()),
    )


def read_secrets(root: Path) -> Secrets:
    saved = dotenv_values(stream=io.StringIO(_read(root / SECRETS_FILE)), interpolate=False)
    given = (*saved.items(), *os.environ.items())
    return Secrets({name: value.strip() for name, value in given if value and value.strip()})


def changed_at(root: Path) -> list[datetime]:
    """When each of the two files was last written, if it is there."""
    files = (root / SETTINGS_FILE, root / SECRETS_FILE)
    return [datetime.fromtimestamp(file.stat().st_mtime, UTC) for file in files if file.exists()]


def _read(file: Path) -> str:
    if not file.is_file():
        return ""
    if file.stat().st_size > _LARGEST_FILE:
        raise UsageError(f"{file} is over {_LARGEST_FILE >> 20} MB. Keep long lists in files of their own.")
    try:
        return decode_text(file.read_bytes())
    except BadObjectError as error:
        raise UsageError(f"Cannot read {file}. {error}") from None


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError("rara.toml nests too deeply. Flatten its lists.") from None
    except tomllib.TOMLDecodeError as error:
        # The line itself is not shown: someone may have pasted a key there.
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else ""
        if "\\" in line:
            advice = "Put a Windows path in single quotes."
        else:
            advice = 'Write text in straight quotes, a date as 2026-01-31 and a list as ["a", "b"].'
        raise UsageError(f"rara.toml is not valid TOML: {error}. {advice}") from None
