"""Reading an article: what it is about, what it means for each topic, and when to stay silent."""
