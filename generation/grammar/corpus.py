"""The model-written corpus: an opinion a line, under headings that say when it applies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from generation.errors import GenerationError
from generation.grammar.occasion import CONDITIONS

WRITTEN = Path(__file__).with_name("written")

_REACTIONS = {"glad": 1, "sorry": -1, "stance": 0}
_THEN_STANCE = "+stance"


@dataclass(frozen=True)
class Line:
    text: str  # with X for the topic
    sentiment: int  # of its first sentence, toward the news
    later: int  # of its other sentences: the same, or 0 where they only state the stance
    conditions: tuple[str, ...]
    is_tied: bool = False  # its later clauses lean on its first, and stay with it
    is_own: bool = False  # an operator wrote it


def read_corpus(folder: Path = WRITTEN) -> Iterator[Line]:
    """A heading is `[glad for team|person result]`. `!` marks a line as strong, `=` as tied."""
    for path in sorted(folder.glob("*.txt")):
        sign, later, conditions = 0, 0, list[str]()
        for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if text.startswith("[") and text.endswith("]"):
                reaction, *conditions = text.strip("[]").split()
                name = reaction.removesuffix(_THEN_STANCE)
                unknown = {n for c in conditions for n in c.split("|")} - CONDITIONS
                if unknown := unknown | ({name} - _REACTIONS.keys()):
                    raise GenerationError(f"{path}, line {number}: unknown {sorted(unknown)}")
                sign = _REACTIONS[name]
                later = sign if name == reaction else 0
            elif text and not text.startswith("#"):
                words = text.lstrip("=!")
                marks = text.removesuffix(words)
                strength, strong = (2, ["strong"]) if "!" in marks else (1, [])
                sentiments = strength * sign, strength * later
                yield Line(words, *sentiments, (*conditions, *strong), is_tied="=" in marks)
