"""A group's pages and their addresses."""
