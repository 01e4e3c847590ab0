"""Groups that play together again and again: their members, tables, score and new devices."""
