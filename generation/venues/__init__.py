"""Venues: the record, the files that it comes from, and how its values are said."""
