"""Cameras, streams, video files and the writer."""
