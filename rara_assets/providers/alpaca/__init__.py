"""Alpaca: daily and intraday bars, splits, dividends and renames."""
