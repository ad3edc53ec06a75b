"""Rating walkers that are moved along a frozen axis, and what both kinds of validation study share."""
