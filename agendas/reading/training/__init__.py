"""Rebuilding and measuring the reading models. A running bot imports none of this."""

from collections.abc import Callable, Iterable, Sequence

Track = Callable[[Sequence[int], str], Iterable[int]]  # shows progress over steps, with a caption
