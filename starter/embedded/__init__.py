"""The default that needs no set-up: a Temporal dev server and a worker for each home."""
