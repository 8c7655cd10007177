"""The renderer, and the scripts that train the shipped weights on its pictures."""
