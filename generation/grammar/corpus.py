"""The model-written corpus: an opinion a line, under headings that say when it applies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from generation.errors import GenerationError
from generation.grammar.conditions import BOOSTS

WRITTEN = Path(__file__).with_name("written")

# By mood: the sentiment toward the news, and what more must hold.
_MOODS = {"glad": (1, ()), "sorry": (-1, ()), "unsure": (0, ("unsure",)), "chat": (0, ("chat",))}

Place = Literal["anywhere", "opening", "closing"]
_PLACES: tuple[Place, ...] = ("opening", "closing")


@dataclass(frozen=True)
class Line:
    text: str  # with X for the topic
    sentiment: int  # toward the news
    conditions: tuple[str, ...]
    place: Place = "anywhere"  # an opening lacks the topic, and the closing after it names it
    is_tied: bool = False  # its parts lean on each other, so it stays whole
    is_own: bool = False  # an operator wrote it


def read_corpus(folder: Path = WRITTEN) -> Iterator[Line]:
    """A heading is `[glad|sorry closing for side]`. `!` marks a line as strong, `=` as tied."""
    for path in sorted(folder.glob("*.txt")):
        moods, conditions, place = list[str](), list[str](), _PLACES[0]
        for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if text.startswith("[") and text.endswith("]"):
                listed, *rest = text.strip("[]").split()
                moods, conditions = listed.split("|"), [w for w in rest if w not in _PLACES]
                place = next((name for name in _PLACES if name in rest), "anywhere")
                names = {name for condition in conditions for name in condition.split("|")}
                if unknown := (names - BOOSTS.keys()) | (set(moods) - _MOODS.keys()):
                    raise GenerationError(f"{path}, line {number}: unknown {sorted(unknown)}")
            elif text and not text.startswith("#"):
                words = text.lstrip("=!")
                marks = text.removesuffix(words)
                strength, strong = (2, ["strong"]) if "!" in marks else (1, [])
                for mood in moods:
                    sign, setting = _MOODS[mood]
                    needs = (*conditions, *setting, *strong)
                    # A chat has no story to open with, so there a closing stands first.
                    stands: Place = "anywhere" if mood == "chat" else place
                    yield Line(words, strength * sign, needs, stands, is_tied="=" in marks)
