"""What lies on a table, and what may be said of it. No pictures and no I/O."""
