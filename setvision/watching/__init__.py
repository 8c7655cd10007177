"""Frames become what the tracker is told."""
