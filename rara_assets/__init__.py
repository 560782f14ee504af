"""RARA: market data and documents that trace to the bytes they came from."""
