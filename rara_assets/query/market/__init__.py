"""Market data as it was known: by the public at one time, and by this home at another."""
