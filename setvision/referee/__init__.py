"""The rules of a whole game, as a state machine. No pictures and no I/O."""
