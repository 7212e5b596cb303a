"""The ways in: the command line, HTTP, and the embedded Temporal server behind both."""
