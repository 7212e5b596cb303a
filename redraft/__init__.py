"""The craft of writing and checking teaching content. Nothing here imports Temporal."""
