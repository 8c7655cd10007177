"""From what the readers say to one reading, and whether a referee may rule on it."""
