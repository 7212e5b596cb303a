"""Typed models and pure decisions: no input or output, no clock, no model."""
