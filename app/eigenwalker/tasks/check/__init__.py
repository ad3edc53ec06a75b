"""The blind check of a session's own axis."""
