"""A TV's pages and their addresses."""
