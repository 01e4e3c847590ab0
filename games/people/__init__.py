"""What happens to a person across all their tables: merging, exporting, deleting and retention."""
