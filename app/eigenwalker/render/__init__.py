"""Stimuli as files: GIF, MP4, PNG frames and coordinates."""
