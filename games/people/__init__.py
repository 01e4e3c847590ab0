"""A person across all their devices and places: what they hold, their ways back in, and their notices."""
