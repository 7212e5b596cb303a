"""The record of materials, jobs and spend, on SQLAlchemy Core."""
