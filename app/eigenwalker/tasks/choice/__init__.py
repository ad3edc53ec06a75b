"""Choosing between two walkers that are moved apart along a frozen axis."""
