"""Rasa custom actions: each reads its slots, calls the core and utters."""
