"""Imported once by the process that forks each trial, so that no trial pays for these."""

import boto3  # noqa: F401
import httpx

from rara_assets.connectors.registry import connector_names, connector_type
from rara_assets.providers.registry import usable_specs

httpx.Client().close()
for spec in usable_specs():
    __import__(spec.implementation.partition(":")[0])
for name in connector_names():
    connector_type(name)
