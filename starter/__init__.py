"""The ways in: the command line, and the embedded Temporal server behind it."""
