"""The PostgreSQL server that RARA runs for a home that names no server of its own."""

from rara_assets.catalog.cluster.binaries import OLDEST_MAJOR
from rara_assets.catalog.cluster.lifecycle import PrivateCluster

__all__ = ["OLDEST_MAJOR", "PrivateCluster"]
