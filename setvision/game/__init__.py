"""The rules of SET, with no pictures and no I/O."""
