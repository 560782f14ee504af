"""Reading a home."""
