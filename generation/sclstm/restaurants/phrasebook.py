"""Training texts from the phrasebook, a model-written set of sentence frames.

`phrasebook.txt` explains its own notation. Only training reads it.
"""

import random
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from generation.sclstm.controls import MAX_SENTENCES
from generation.sclstm.text import Tokens

_SYMBOL = re.compile(r"[(|)]|[^\s(|)]+")

Features = frozenset[str]
Draft = tuple[Tokens, Features]
"""Some words, and the features that they leave unsaid."""


@dataclass(eq=False)
class Choice:
    options: list[list["Choice | str"]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)


class Phrasebook:
    def __init__(self, source: str | None = None) -> None:
        if source is None:
            source = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
        parts = re.split(r"^([A-Z_]+):", re.sub(r"#.*", "", source), flags=re.MULTILINE)
        self.rules = {name: Choice() for name in parts[1::2]}
        for name, body in zip(parts[1::2], parts[2::2], strict=True):
            lines = filter(str.strip, body.splitlines())
            self._parse(iter(_SYMBOL.findall("|".join(lines))), self.rules[name])

    def draw(self, features: Collection[str], rng: random.Random) -> Tokens | None:
        """An opening, then follow-ups until every feature is said. None if that gets stuck."""
        given = _with_attributes(features)
        draft: Draft | None = ((), frozenset(features))
        for rule in ["OPENING"] + ["FOLLOW_UP"] * (MAX_SENTENCES - 1):
            if draft and draft[1]:
                draft = _draw(self.rules[rule], draft, given, rng)
        return draft[0] if draft and not draft[1] else None

    def all_wordings(self, rule: str, features: Features, others: Iterable[str]) -> list[Tokens]:
        """Every way in which a rule says just these features, for a venue with `others` too."""
        drafts = _expansions(self.rules[rule], features, _with_attributes(others))
        return [words for words, unsaid in drafts if not unsaid]

    def _parse(self, symbols: Iterator[str], choice: Choice) -> Choice:
        choice.options.append([])
        choice.weights.append(1)
        for symbol in symbols:
            if symbol == ")":
                break
            if symbol == "|":
                return self._parse(symbols, choice)
            if symbol.endswith("*"):
                choice.weights[-1] = float(symbol[:-1])
            elif symbol == "(":
                choice.options[-1].append(self._parse(symbols, Choice()))
            else:
                choice.options[-1].append(self.rules[symbol] if symbol.isupper() else symbol)
        return choice


def _draw(item: Choice | str, draft: Draft, given: Features, rng: random.Random) -> Draft | None:
    """Continue a draft with an option drawn by weight from those that fit."""
    if isinstance(item, str):
        return _say(item, draft, given)
    weights = list(item.weights)
    for _ in item.options:
        point, index = rng.random() * sum(weights), 0
        while (point := point - weights[index]) >= 0:
            index += 1
        weights[index] = 0
        longer: Draft | None = draft
        for part in item.options[index]:
            longer = longer and _draw(part, longer, given, rng)
        if longer:
            return longer
    return None


@lru_cache(maxsize=20_000)
def _expansions(item: Choice | str, unsaid: Features, given: Features) -> list[Draft]:
    if isinstance(item, str):
        return [draft] if (draft := _say(item, ((), unsaid), given)) else []
    found = []
    for option in item.options:
        drafts: list[Draft] = [((), unsaid)]
        for part in option:
            drafts = [
                (words + more, still_left)
                for words, left in drafts
                for more, still_left in _expansions(part, left, given)
            ]
        found += drafts
    return found


def _say(item: str, draft: Draft, given: Features) -> Draft | None:
    words, unsaid = draft
    if item[0] != "[":
        words += (item,)
    if item[0] not in "[<":
        return words, unsaid
    if item[1] in "+-":
        return draft if (item[2:-1] in given) == (item[1] == "+") else None
    return (words, unsaid - {item[1:-1]}) if item[1:-1] in unsaid else None


def _with_attributes(features: Iterable[str]) -> Features:
    return frozenset(name for feature in features for name in (feature, feature.partition(":")[0]))
