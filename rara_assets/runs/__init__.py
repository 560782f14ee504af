"""Runs: their states, logs and back-off, and the `Source` that each lane implements."""
