"""Timings of Kibitz beside its peers."""
