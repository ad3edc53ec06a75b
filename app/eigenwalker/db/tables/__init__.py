"""The tables, one module a feature. A change here needs a migration."""
