"""The raw store: objects, sidecars, recovery, quarantine and checkpoints."""
