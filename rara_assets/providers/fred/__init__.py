"""FRED economic series, with their vintages from ALFRED."""
