"""Ratings pooled into traits."""
