"""Playing alone: the daily deal, trying a position again, and one's record against the bots."""
