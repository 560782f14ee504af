"""Keeps keys and passwords out of everything that RARA prints, logs or stores."""

from collections.abc import Iterator, Mapping
from urllib.parse import quote, quote_plus

from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.text import printable

# Masking a shorter value would mangle ordinary words, and show the secret by what is missing.
_SHORTEST_MASKED = 8
_in_use: set[str] = set()


def conceal(secret: str) -> str:
    """Mask this value from now on, however a URL spells it."""
    if len(secret) >= _SHORTEST_MASKED:
        _in_use.update((secret, quote(secret, safe=""), quote_plus(secret)))
    return secret


def mask(text: str) -> str:
    for secret in sorted(_in_use, key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def storable(message: str) -> str:
    """Make a message safe for a log, a table and a terminal."""
    return printable(mask(message))


class Secrets(Mapping[str, str]):
    """The environment over the home's `.env`. A value is masked from the moment it is looked up."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values

    def __getitem__(self, name: str) -> str:
        return conceal(self._values[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return "Secrets(***)"

    def require(self, name: str, how_to_get: str) -> str:
        if name not in self:
            raise UsageError(f"{name} is not set. Put it in the environment or the home's .env. {how_to_get}")
        if not (self[name].isascii() and self[name].isprintable()):
            raise UsageError(f"{name} holds a character that no key has. Copy it again.")
        return self[name]
