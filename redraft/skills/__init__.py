"""What Redraft can write: the registry, the planner and the writers."""
