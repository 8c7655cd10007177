"""The one game behind every screen."""
