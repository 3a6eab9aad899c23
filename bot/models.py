"""Models are loaded on first use, once a process, and shared by every agenda."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from bot.paths import data_folder

if TYPE_CHECKING:
    from agendas.reading.reader import Reader
    from generation.grammar.voice import Voice
    from generation.sclstm.describer import Describer


P = ParamSpec("P")
T = TypeVar("T")


def _loaded_once(load: Callable[P, T]) -> Callable[P, T]:
    """A plain cache would let two threads each load a copy."""
    lock, cached = threading.Lock(), lru_cache(maxsize=16)(load)

    def shared(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)  # type: ignore[arg-type]

    return shared


@_loaded_once
def reader() -> "Reader":
    from agendas.reading.reader import Reader

    retrained = data_folder() / "models"
    return Reader.load(retrained if retrained.is_dir() else None)


@_loaded_once
def voice(folder: Path | None, grammar: str | None) -> "Voice":
    from generation.grammar.voice import Voice

    return Voice.load(folder, grammar)


@_loaded_once
def describer() -> "Describer":
    from generation.sclstm.describer import Describer

    return Describer.load()
