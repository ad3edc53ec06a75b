"""Sessions, their trials and their ratings."""
