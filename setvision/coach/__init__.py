"""Events become each player's history, and drills. No pictures and no I/O."""
