"""Walkers as 226 numbers, their space and its axes."""
