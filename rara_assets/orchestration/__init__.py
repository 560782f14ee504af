"""Shows each `Source` to Dagster, and runs it there. Only this package imports Dagster."""
