"""Rebuilding and measuring the reading models. A running bot imports none of this."""
