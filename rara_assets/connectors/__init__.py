"""What is particular to each source of documents."""
