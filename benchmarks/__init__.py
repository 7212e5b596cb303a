"""Measurements of calls, tokens, time and memory against the stand-in. None is a figure on quality."""

from tests.environment import forget_settings

forget_settings()
