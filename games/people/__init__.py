"""What happens to a person across all their tables: renaming, exporting, deleting and retention."""
