"""The rara command."""

from rara_assets.cli.root import main, run

__all__ = ["main", "run"]
