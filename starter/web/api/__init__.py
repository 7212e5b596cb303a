"""The routes under `/v1`, which translate HTTP and leave every decision to the workflows."""
