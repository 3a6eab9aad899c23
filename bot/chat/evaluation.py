"""Replaying the user turns of labelled dialogues, in CamRest's format."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from bot.chat.conversation import Turn
from bot.chat.guide import ANY, FACETS, values_of
from bot.errors import BotError
from generation.tables import read_text
from generation.venues.venue import Venue

_SCORED = {"food": "food", "area": "area", "price": "pricerange"}  # ours, and CamRest's


class LabelledTurn(BaseModel):
    user: str
    constraints: dict[str, str]

    def expected(self, slot: str) -> str | None:
        value = self.constraints.get(_SCORED[slot])
        return ANY if value == "dontcare" else value


class LabelledDialogue(BaseModel):
    id: int
    turns: list[LabelledTurn]


@dataclass
class Figures:
    turns: int = 0
    all_right: int = 0
    right: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_SCORED, 0))
    offers: int = 0
    alternatives: int = 0
    unfit_offers: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)  # each where a dialogue goes wrong
    seconds: list[float] = field(default_factory=list)
    offer_seconds: list[float] = field(default_factory=list)


def read_dialogues(path: Path) -> list[LabelledDialogue]:
    dialogues = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            dialogues += [LabelledDialogue.model_validate_json(line)] if line.strip() else []
        except ValidationError:
            raise BotError(
                f"{path}, line {number}: expected `id`, and `turns` with `user` and `constraints`."
            ) from None
    return dialogues


def replay(
    dialogues: Iterable[LabelledDialogue],
    venues: Sequence[Venue],
    reply: Callable[[str, str], Turn],
) -> Figures:
    """Offers are found in the answers' words and checked against the file, not the chat's index."""
    figures = Figures()
    by_name = {venue.name.casefold(): venue for venue in venues}
    longest_first = sorted(by_name, key=len, reverse=True)
    names = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
    for dialogue in dialogues:
        sender, was_right = f"evaluation:{uuid4().hex}", True
        for labelled in dialogue.turns:
            started = time.perf_counter()
            turn = reply(sender, labelled.user)
            figures.seconds.append(time.perf_counter() - started)
            is_right = _score_slots(figures, labelled, turn)
            if was_right and not is_right:
                held = {slot: turn.slots[slot] for slot in _SCORED}
                figures.mistakes.append(
                    f"{dialogue.id}: {labelled.user} {held} {labelled.constraints}"
                )
            was_right = is_right
            named = set(names.findall(turn.text.casefold()))
            offered = [by_name[name] for name in named if not _asks_about(labelled.user, name)]
            figures.offer_seconds += figures.seconds[-1:] if offered else []
            for venue in offered:
                _score_offer(figures, venue, turn, dialogue.id)
    return figures


def _score_slots(figures: Figures, labelled: LabelledTurn, turn: Turn) -> bool:
    right = [slot for slot in _SCORED if turn.slots[slot] == labelled.expected(slot)]
    figures.turns += 1
    figures.all_right += len(right) == len(_SCORED)
    for slot in right:
        figures.right[slot] += 1
    return len(right) == len(_SCORED)


def _score_offer(figures: Figures, venue: Venue, turn: Turn, dialogue_id: int) -> None:
    figures.offers += 1
    if "alternative" in turn.text:
        figures.alternatives += 1
    elif any(turn.slots[facet] not in (None, ANY, *values_of(venue, facet)) for facet in FACETS):
        figures.unfit_offers.append(f"{dialogue_id}: {turn.text} {turn.slots}")


def _asks_about(message: str, name: str) -> bool:
    """A venue that the user names first is no offer."""
    words = name.removeprefix("the ").removesuffix(" restaurant").split()[:2]
    return " ".join(words) in message.casefold().replace("'", "")
