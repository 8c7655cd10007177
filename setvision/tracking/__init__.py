"""Readings over time become settled tables. No pictures and no I/O."""
