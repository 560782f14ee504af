"""Paths, sidecars, tables and states: what RARA stores and promises. No I/O."""
