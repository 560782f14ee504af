"""What operators and sensors note about a source, as empty files in `.rara/sources/`.

They are no part of the data, so they outlast a rebuild into a new database.
"""

import os
from datetime import UTC, datetime
from pathlib import Path

from rara_assets.contracts import clock
from rara_assets.home import Home


def _file(home: Home, source: str, mark: str) -> Path:
    return home.state_folder / "sources" / f"{source}.{mark}"


def _touch(file: Path) -> None:
    for folder in (file.parent.parent, file.parent):  # but not the home, which may have been moved
        folder.mkdir(0o700, exist_ok=True)
    file.touch()
    os.utime(file, (clock.now().timestamp(),) * 2)


def is_provider_disabled(home: Home, source: str) -> bool:
    return _file(home, source, "disabled").exists()


def set_provider_enabled(home: Home, source: str, enabled: bool) -> None:
    if enabled:
        _file(home, source, "disabled").unlink(missing_ok=True)
    else:
        _touch(_file(home, source, "disabled"))


def note_checked(home: Home, source: str) -> None:
    """The source was asked and had nothing new, so no run tells of it."""
    _touch(_file(home, source, "checked"))


def checked_at(home: Home, source: str) -> datetime | None:
    file = _file(home, source, "checked")
    return datetime.fromtimestamp(file.stat().st_mtime, UTC) if file.exists() else None
