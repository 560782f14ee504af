from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

Suggestion = tuple[list[str], str]
"""A command's arguments, and what it is for."""


class Command(Protocol):
    def __call__(self, *arguments: str, exit_code: int = 0) -> None: ...


@dataclass(frozen=True)
class Tour:
    """What each chapter of the demo works with."""

    home: Path
    say: Callable[[str], None]
    rara: Command

    def turn_on(self, table: str) -> None:
        if not table.startswith("[documents."):
            table += "\nunattended = false  # its stand-in is gone once the demo ends"
        with (self.home / "rara.toml").open("a", encoding="utf-8") as settings:
            settings.write(f"\n{table}\n")
