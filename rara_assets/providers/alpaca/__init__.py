"""Alpaca: daily and intraday bars, and corporate actions."""
