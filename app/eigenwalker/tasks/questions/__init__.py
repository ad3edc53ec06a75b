"""Question pages before and after the trials."""
