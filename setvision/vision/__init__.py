"""From pixels to a table of cards."""
