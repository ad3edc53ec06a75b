"""One module a page or resource, each with a `router`."""
