"""Stored walker sets."""
