"""Seeded, made-up data in the shape of each provider."""
