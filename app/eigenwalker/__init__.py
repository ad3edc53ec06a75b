"""Research on how we read people from their walk."""
