"""Cameras and video, the loop that joins vision to the tracker and the referee, and the window."""
