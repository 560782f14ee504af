"""Finds a source by name. This is the only module that knows which lane a source is in."""
