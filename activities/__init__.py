"""The retryable steps of the workflows. Each is safe to run twice."""
