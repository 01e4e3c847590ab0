"""An event's pages and their addresses."""
