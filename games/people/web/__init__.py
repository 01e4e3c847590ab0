"""A person's own pages and their addresses."""
