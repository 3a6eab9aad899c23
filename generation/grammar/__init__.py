"""Opinions from an induced grammar (Cagan, Frank and Tsarfaty, 2017)."""
