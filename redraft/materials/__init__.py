"""Turning a teacher's files into passages."""
