"""Tables to write: columns declared once, and their rows as CSV or JSON."""
