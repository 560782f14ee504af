"""Assets, IO managers and runs: the only package that imports Dagster."""
