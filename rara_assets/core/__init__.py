"""What both lanes share: runs, the raw store and quarantine."""
