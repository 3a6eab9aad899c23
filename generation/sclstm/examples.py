"""Training data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from generation.errors import GenerationError
from generation.meaning import MR_COLUMNS, MRError, Slot, parse_mr
from generation.sclstm.text import Tokens
from generation.tables import read_table

_TEXT_COLUMNS = ("ref", "text", "reference", "output", "utterance", "description")


class Example(NamedTuple):
    slots: tuple[Slot, ...]
    tokens: Tokens
    plain: bool = False
    """Whether it shows the plain style."""

    @property
    def features(self) -> list[str]:
        return [slot.feature for slot in self.slots]


@dataclass(frozen=True)
class Corpus:
    models: Sequence[Example]
    """Texts for the generator to imitate."""
    others: Sequence[Example] = ()
    """Texts that only the classifiers read."""


def common_nouns(slots: Iterable[Slot]) -> list[str]:
    """The plain style also sees the kind and the food, since people word these differently."""
    return [slot.filler for slot in slots if slot.attribute in ("kind", "food") and slot.filler]


def read_references(path: Path) -> dict[str, list[str]]:
    """Each MR's texts, from a table with the columns `mr` and `ref` or `text`."""
    references: dict[str, list[str]] = {}
    for row in read_table(path, (*MR_COLUMNS[:1], *_TEXT_COLUMNS, *MR_COLUMNS[1:])):
        mr, text = row.first(MR_COLUMNS), row.first(_TEXT_COLUMNS)
        if not mr or not text:
            raise GenerationError(f"{path}, {row.place}: a row needs both `mr` and `text`.")
        if mr not in references:
            try:
                parse_mr(mr)
            except MRError as error:
                raise MRError(f"{path}, {row.place}: {error}") from error
        references.setdefault(mr, []).append(text)
    if not references:
        raise GenerationError(f"{path} holds no MRs.")
    return references
