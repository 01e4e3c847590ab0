"""A finished game's pages and their addresses."""
