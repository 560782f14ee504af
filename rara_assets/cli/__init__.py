"""The rara command."""

from rara_assets.cli.root import main

__all__ = ["main"]
