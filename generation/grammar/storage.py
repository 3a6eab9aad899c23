"""A voice on disk: a folder with a rule table for each grammar, and the trigram counts."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from generation.errors import GenerationError
from generation.grammar.rules import RuleTable
from generation.grammar.trigrams import Trigrams

BUNDLED = Path(__file__).with_name("default")
_FORMAT = 2
_TRIGRAMS = "trigrams"


def load_table(folder: Path, grammar: str) -> RuleTable:
    return RuleTable(_read(folder, grammar))


def load_trigrams(folder: Path) -> Trigrams:
    return Trigrams(**_read(folder, _TRIGRAMS))


def save(folder: Path, tables: dict[str, RuleTable], trigrams: Trigrams) -> None:
    parts = {name: table.packed for name, table in tables.items()} | {_TRIGRAMS: vars(trigrams)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in parts.items():
            text = json.dumps({"format": _FORMAT, "content": content}, separators=(",", ":"))
            # A running bot never sees half a file, and the same corpus gives the same bytes.
            unfinished = folder / f"{name}.tmp"
            unfinished.write_bytes(gzip.compress(text.encode(), mtime=0))
            unfinished.replace(folder / f"{name}.json.gz")
    except OSError as error:
        raise GenerationError(f"The voice cannot be saved in {folder}: {error.strerror}") from error


def _read(folder: Path, name: str) -> Any:
    path = folder / f"{name}.json.gz"
    remedy = "Make one with `kibitz train voice`, or remove `voice` from the agenda"
    try:
        stored = json.loads(gzip.decompress(path.read_bytes()))
        if stored["format"] == _FORMAT:
            return stored["content"]
    except (FileNotFoundError, NotADirectoryError) as error:
        raise GenerationError(f"There is no voice in {folder}. {remedy}") from error
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise GenerationError(f"{path} cannot be read as a voice ({error}). {remedy}") from error
    raise GenerationError(f"{path} is from another version of Kibitz. {remedy}")
