"""Finding passages for a request, and quotes in passages."""
