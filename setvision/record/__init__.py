"""The log of a game on disk, and its report."""
