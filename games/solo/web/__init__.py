"""The daily deal's and practice's pages and their addresses."""
