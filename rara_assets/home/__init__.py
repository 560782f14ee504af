"""A home: its folder, settings, secrets and database."""

from rara_assets.home.home import Home

__all__ = ["Home"]
