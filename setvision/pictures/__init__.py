"""Arrays, and loading and encoding photos."""
