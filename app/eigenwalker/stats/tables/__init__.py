"""The shapes of tables of ratings: a row is a stimulus (wide), a rating (long) or a rater (survey)."""
