"""The shapes in which people keep ratings: a row is a stimulus (wide), a rating (long) or a rater (survey)."""
