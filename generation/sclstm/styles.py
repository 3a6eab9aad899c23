"""What a caller can choose about the wording."""

from dataclasses import dataclass
from enum import StrEnum


class Style(StrEnum):
    """Kibitz's two styles, then the paper's five systems. `varied` is `full`, ranked by appeal."""

    VARIED = "varied"
    PLAIN = "plain"
    VANILLA = "vanilla"
    FIRST_WORD = "utt-fw"
    FOLLOW_UP = "follow-fw"
    FORMULATION = "form"
    FULL = "full"

    def uses(self, control: str) -> bool:
        if self in (Style.VARIED, Style.FULL):
            return True
        if control == "first word":
            return self is Style.FIRST_WORD
        return self is (Style.FORMULATION if control.startswith("form") else Style.FOLLOW_UP)

    @property
    def is_random(self) -> bool:
        return self not in (Style.PLAIN, Style.VANILLA)


@dataclass(frozen=True)
class Controls:
    first_word: str | None = None
    """A word, or `name` for the venue's name."""
    sentences: int | None = None
    formulations: tuple[str, ...] = ()
    """Words such as `inexpensive`. Each applies to the venues that have its fact."""
