"""Studies that researchers and instructors run."""
