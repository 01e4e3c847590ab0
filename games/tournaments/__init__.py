"""Events: entering one, seating its heats, its clock, and its standings."""
