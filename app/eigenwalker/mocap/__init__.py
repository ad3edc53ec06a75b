"""Motion-capture files to 15 joints."""
