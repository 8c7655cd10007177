"""Rendered cards and scenes. Nothing here imports torch, so tests can use it."""
