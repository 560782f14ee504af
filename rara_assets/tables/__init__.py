"""The market lane: plan, fetch, parse, stage, fold, store and read as of a time."""
