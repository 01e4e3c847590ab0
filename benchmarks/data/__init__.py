"""Fills a benchmark's database through the models and services, which is far quicker than signing up."""
