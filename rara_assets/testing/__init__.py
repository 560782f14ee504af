"""Stand-in servers and synthetic data, for tests and for the demo."""
