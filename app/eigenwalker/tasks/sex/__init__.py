"""Telling female from male walkers, scored against what is known of them."""
