"""The ways in over HTTP: the API, the review page, and what guards both."""
