"""What is particular to restaurants: their training texts, guard patterns and fallback."""
