"""The form experiments: which way does an ambiguous figure move?"""
