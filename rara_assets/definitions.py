"""The Dagster definitions of the home in RARA_HOME, or else the current folder."""

from rara_assets.home import Home
from rara_assets.orchestration.definitions import build_definitions

defs = build_definitions(Home())
