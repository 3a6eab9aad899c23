"""Models are loaded on first use, once a process, and shared by every agenda."""

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from bot.paths import data_folder

if TYPE_CHECKING:
    from agendas.reading.reader import Reader
    from generation.grammar.voice import Voice
    from generation.sclstm.describer import Describer


@cache
def reader() -> "Reader":
    from agendas.reading.reader import Reader

    retrained = data_folder() / "models"
    return Reader.load(retrained if retrained.is_dir() else None)


@lru_cache(maxsize=16)
def voice(folder: Path | None, grammar: str | None) -> "Voice":
    from generation.grammar.voice import Voice

    return Voice.load(folder, grammar)


@cache
def describer() -> "Describer":
    from generation.sclstm.describer import Describer

    return Describer.load()
