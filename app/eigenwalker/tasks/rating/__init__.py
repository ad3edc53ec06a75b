"""Rating a walker on a scale."""
