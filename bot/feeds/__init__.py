"""Getting articles: fetching, parsing, and telling new ones from old."""
