"""A person's run and its answers, whatever the task."""
