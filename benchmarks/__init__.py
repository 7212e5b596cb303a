"""Measurements of calls, tokens, time and memory against the stand-in. None is a figure on quality."""
