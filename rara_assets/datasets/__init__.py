"""The document lane's steps, written once for all connectors."""
