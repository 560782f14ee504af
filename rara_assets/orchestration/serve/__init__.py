"""Keeps Dagster's programs running: under `rara up`, under a supervisor, or on Celery workers."""
