"""Turns codes into sentences in the active language."""
