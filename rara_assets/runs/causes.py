"""Puts the failures of disk and database into RARA's own words."""

import errno

import psycopg

from rara_assets.contracts.errors import RaraError, TerminalError, UnavailableError
from rara_assets.contracts.secrets import mask
from rara_assets.runs.watchdog import INTERRUPTED

_DISK_ADVICE = {
    errno.ENOSPC: "Free some space; data/staging can always be deleted.",
    errno.EDQUOT: "Free some space; data/staging can always be deleted.",
    errno.EROFS: "Mount the disk for writing.",
    errno.EACCES: "Check who owns that folder, and its mode.",
}
_UI_WAYS = {"--allow-deletes": "allow_deletes", "--refetch": "refetch"}


def with_ui_advice(cause: str) -> str:
    """Add to advice that names a flag how to do the same in Dagster's UI."""
    keys = " and ".join(f"`{key}: true`" for flag, key in _UI_WAYS.items() if flag in cause)
    return (
        f"{cause} In the UI, open the launchpad from the Materialize menu, and set {keys}." if keys else cause
    )


def explain(error: BaseException) -> RaraError | None:
    """Return the error as users should read it, or None if it is unexpected."""
    if isinstance(error, RaraError):
        return error
    if isinstance(error, OSError):
        where = f": {error.filename2 or error.filename}" if error.filename else ""
        advice = _DISK_ADVICE.get(error.errno or 0, "Check the disk.")
        return UnavailableError(f"{error.strerror or error}{where}. {advice} Then run it again.")
    if isinstance(error, psycopg.OperationalError):
        return UnavailableError(mask(f"PostgreSQL failed: {error}\nOnce it is well, run it again."))
    return None


def explain_all(error: BaseException) -> RaraError:
    if known := explain(error):
        return known
    if not isinstance(error, Exception):
        return UnavailableError(INTERRUPTED)
    return TerminalError(
        mask(f"Unexpected {type(error).__name__}: {error}. Please report this fault in RARA.")
    )
