"""The market data lane's steps, written once for all providers."""
