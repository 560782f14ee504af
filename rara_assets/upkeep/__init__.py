"""Looks after a home that holds data: verify, rebuild, backup and restore."""
