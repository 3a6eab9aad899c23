"""The model-written corpus: an opinion a line, under headings that say when it applies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from generation.errors import GenerationError
from generation.grammar.occasion import CONDITIONS

WRITTEN = Path(__file__).with_name("written")

# By a heading's first word: the sentiment of a line's first sentence, and of its later ones.
_SENTIMENTS = {
    "glad": [(1, 1)],
    "sorry": [(-1, -1)],
    "stance": [(0, 0)],
    "glad+stance": [(1, 0)],
    "sorry+stance": [(-1, 0)],
    "reason": [(1, 1), (-1, -1), (0, 0)],
}


@dataclass(frozen=True)
class Line:
    text: str  # with X for the topic
    sentiment: int  # of its first sentence, toward the news
    later: int  # of its other sentences: the same, or 0 where they only state the stance
    conditions: tuple[str, ...]
    is_tied: bool = False  # its parts lean on each other, so it stays whole
    is_own: bool = False  # an operator wrote it


def read_corpus(folder: Path = WRITTEN) -> Iterator[Line]:
    """A heading is `[glad for team|person result]`. `!` marks a line as strong, `=` as tied."""
    for path in sorted(folder.glob("*.txt")):
        role, conditions = "stance", list[str]()
        for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if text.startswith("[") and text.endswith("]"):
                role, *conditions = text.strip("[]").split()
                names = {name for condition in conditions for name in condition.split("|")}
                if unknown := (names - CONDITIONS) | ({role} - _SENTIMENTS.keys()):
                    raise GenerationError(f"{path}, line {number}: unknown {sorted(unknown)}")
            elif text and not text.startswith("#"):
                words = text.lstrip("=!")
                marks = text.removesuffix(words)
                strength, strong = (2, ["strong"]) if "!" in marks else (1, [])
                for first, later in _SENTIMENTS[role]:
                    sentiments = strength * first, strength * later
                    yield Line(words, *sentiments, (*conditions, *strong), is_tied="=" in marks)
                if role == "reason":
                    yield Line(words, 0, 0, (*conditions, "unsure"))
