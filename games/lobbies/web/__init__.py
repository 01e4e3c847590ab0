"""A lobby's and a table's pages and their addresses."""
