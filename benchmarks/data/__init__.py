"""Fills a benchmark's database through the site's own code, which is far quicker than signing up."""
