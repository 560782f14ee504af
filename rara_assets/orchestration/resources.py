"""What a step is given besides its configuration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from logging import Logger
from typing import TYPE_CHECKING

from rara_assets.datasets.polling import Poll
from rara_assets.home import Home
from rara_assets.runs.run import Reporter

if TYPE_CHECKING:  # a document run does without the market lane's libraries
    from rara_assets.tables.imports import ImportRequest

RESOURCE_KEY = "rara"


@dataclass(frozen=True)
class Rara:
    """The resource that tells assets their home, and who is watching."""

    home: Home
    reporter: Reporter = field(default_factory=Reporter)
    poll: Poll | None = None  # of a document source, if the command has already begun one
    # Only a command gives one. In the UI, any local user could name its owner's files.
    to_import: "ImportRequest | None" = None
    retry_keys: Sequence[str] = ()  # a command's, which must not show in the UI as a run's config does


class DagsterReporter(Reporter):
    """Copies a run's log into Dagster's. Of a private log, it only says that there are problems."""

    def __init__(self, logger: Logger, watcher: Reporter, *, is_private: bool = False) -> None:
        self._is_private = is_private
        self._levels_told = {"info"}
        self._logger = logger
        self._watcher = watcher

    def log(self, level: str, message: str) -> None:
        if not self._is_private:
            getattr(self._logger, level)(message)
        elif level not in self._levels_told:
            self._levels_told.add(level)
            getattr(self._logger, level)(
                f"This run's {level}s may name private documents, so they are only in the table job_run_logs."
            )
        self._watcher.log(level, message)

    def progress(self, description: str, total: int | None) -> Callable[[int], None]:
        return self._watcher.progress(description, total)
