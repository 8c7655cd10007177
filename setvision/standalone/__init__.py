"""The page that needs no computer: its builder, and all that differs when this package runs in a browser."""
