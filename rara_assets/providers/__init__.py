"""What is particular to each source of market data."""
