"""A game in progress: the table, its commands, turns and clocks, and the commit that stores each change."""
