"""HTTP for every provider."""
