"""Walker sets: building them from recordings, storing them, and who may see them."""
