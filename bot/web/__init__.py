"""The review page and web chat."""
