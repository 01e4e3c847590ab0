"""Everything that writes. Each service checks, commits, and only then broadcasts."""
