"""Meaning representations (MRs): as they are typed, and as the slots that a text must fill."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from generation.errors import GenerationError

MAX_MR_LENGTH = 5_000
MR_COLUMNS = ("mr", "meaningrepresentation")

_ACT = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
# A value may hold one level of brackets of its own: name[Bar [One]].
_PAIR = re.compile(r"[\s,;]*+(\w[\w -]*+)\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\][\s,;]*+")


class MRError(GenerationError):
    """Text that is no meaning representation."""


@dataclass(frozen=True)
class MR:
    pairs: tuple[tuple[str, str], ...]
    act: str | None = None
    """The dialogue act, as in `recommend(name[Tetris])`."""


class Slot(NamedTuple):
    """One fact. With a `filler` it is copied into the text, and `value` is only its shape."""

    attribute: str
    value: str = ""
    filler: str = ""

    @property
    def feature(self) -> str:
        return f"{self.attribute}:{self.value}" if self.value else self.attribute

    @property
    def placeholder(self) -> str:
        return f"<{self.feature}>"


def parse_mr(text: str) -> MR:
    """Read `name[The Mill], eatType[pub]`, with or without a dialogue act around it."""
    if len(text) > MAX_MR_LENGTH:
        raise MRError(f"An MR may have {MAX_MR_LENGTH:,} characters; this one has {len(text):,}.")
    act, body = None, text.strip()
    if wrapped := _ACT.fullmatch(body):
        act, body = wrapped[1], wrapped[2].strip()
    pairs: list[tuple[str, str]] = []
    position = 0
    while position < len(body) or not (pairs or act):
        pair = _PAIR.match(body, position)
        if pair is None:
            raise MRError(
                f"Expected attribute[value] at {body[position : position + 40]!r}. "
                "An MR looks like: name[The Mill], eatType[pub]"
            )
        pairs.append((pair[1].strip(), " ".join(pair[2].split())))
        position = pair.end()
    return MR(tuple(pairs), act)
