"""Attention checks among the trials."""
