"""The rara command."""
