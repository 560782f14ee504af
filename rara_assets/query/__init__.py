"""Answers questions about a home: status, lineage and the doctor's checks."""
