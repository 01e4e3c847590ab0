"""A game played again from its log, and its analysis."""
