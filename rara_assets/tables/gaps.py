"""Until orchestration reads through `Source`."""

from rara_assets.tables.status import describe_missing, find_gaps

__all__ = ["describe_missing", "find_gaps"]
