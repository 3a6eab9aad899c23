"""A fictional town for `kibitz demo`."""
