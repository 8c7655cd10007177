"""OpenCV's window: a thin view of a table or a game."""
