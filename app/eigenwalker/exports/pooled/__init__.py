"""What researchers export: the consenting sessions of the common pool, or of one study."""
