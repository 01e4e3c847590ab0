"""Measures the real server from outside. See docs/performance.md."""
