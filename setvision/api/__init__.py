"""The public functions and classes that need pictures."""
