"""Marks drawn over a picture of the table."""
