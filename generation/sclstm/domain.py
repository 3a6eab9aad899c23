"""A domain other than restaurants, learnt from its MRs and texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from generation.meaning import MR, Slot, parse_mr
from generation.sclstm.examples import Corpus, Example
from generation.sclstm.guard import Guard
from generation.sclstm.text import SENTENCE_ENDS, Tokens, delexicalise, tokenise

_VERBATIM_SHARE = 0.85
_ASKED = "?"


@dataclass(frozen=True)
class Domain:
    copied: list[str]
    """Attributes whose values the texts quote. Any value of these can be said."""
    lists: list[str]
    """Attributes such as `platforms[PC, Xbox]`. Each member becomes an attribute of its own."""
    mentions: dict[str, str]
    """Patterns for the guard: other values that the texts nearly always spell out."""

    @classmethod
    def of(cls, references: Mapping[str, Sequence[str]]) -> Self:
        pairs = [(parse_mr(mr), text) for mr, texts in references.items() for text in texts]
        quoted: dict[str, list[bool]] = defaultdict(list)
        values: dict[str, set[str]] = defaultdict(set)
        for mr, text in pairs:
            for attribute, value in mr.pairs:
                if value:
                    quoted[attribute].append(value.lower() in text.lower())
                    values[attribute].add(value)
        copied = [name for name, q in quoted.items() if sum(q) >= _VERBATIM_SHARE * len(q)]
        lists = [name for name in quoted if name not in copied and _are_lists(values[name])]
        domain = cls(copied, lists, {})
        examples = [domain.example(mr, text) for mr, text in pairs]
        return replace(domain, mentions=_literal_mentions(examples))

    def slots(self, mr: MR) -> tuple[Slot, ...]:
        slots = [Slot("act", mr.act)] if mr.act else []
        for attribute, value in mr.pairs:
            if not value:
                slots.append(Slot(attribute, _ASKED))
            elif attribute in self.copied:
                slots.append(Slot(attribute, filler=value))
            elif attribute in self.lists:
                slots += [Slot(f"{attribute}={member}") for member in _members(value)]
            else:
                slots.append(Slot(attribute, value))
        return tuple(slots)

    def example(self, mr: MR, text: str) -> Example:
        slots = self.slots(mr)
        return Example(slots, tokenise(delexicalise(text, slots)))

    def corpus(self, references: Mapping[str, Sequence[str]]) -> Corpus:
        """Only texts that pass the guard are imitated."""
        examples = [self.example(parse_mr(mr), t) for mr, ts in references.items() for t in ts]
        guard, models, others = self.guard(), [], []
        for example in _without_sentence_capitals(examples):
            if example.tokens[-1] not in SENTENCE_ENDS:
                example = example._replace(tokens=(*example.tokens, "."))
            if guard.faults(example.slots, example.tokens):
                others.append(example)
            else:
                models.append(example)
        return Corpus(models, others)

    def guard(self) -> Guard:
        return Guard(self.mentions)


def listing(slots: Iterable[Slot]) -> Tokens:
    """The fallback for any domain: `Name: Tetris; rating: good.`"""
    parts = []
    for slot in slots:
        label, _, member = slot.attribute.replace("_", " ").partition("=")
        if label != "act":
            parts.append(f"{label}: {slot.placeholder if slot.filler else member or slot.value}")
    return tokenise("; ".join(parts) + ".")


def _members(value: str) -> list[str]:
    return [member.strip() for member in value.replace(":", "").split(",") if member.strip()]


def _are_lists(values: set[str]) -> bool:
    members = [member for value in values for member in _members(value)]
    return len(members) > len(values) and len(set(members)) < len(members)


def _literal_mentions(examples: Sequence[Example]) -> dict[str, str]:
    texts = [" ".join(example.tokens) for example in examples]
    holders: dict[Slot, set[int]] = defaultdict(set)
    for index, example in enumerate(examples):
        for slot in example.slots:
            if not slot.filler:
                holders[slot].add(index)
    mentions = {}
    for slot, having in holders.items():
        pattern = re.escape(" ".join(tokenise(slot.value or slot.attribute.partition("=")[2])))
        word = re.compile(rf"(?<![\w<:-]){pattern}(?![\w>-])", re.IGNORECASE)
        saying = {index for index, text in enumerate(texts) if word.search(text)}
        if len(saying & having) >= _VERBATIM_SHARE * len(saying | having):
            mentions[slot.feature] = pattern
    return dict(sorted(mentions.items(), key=lambda item: -len(item[1])))


def _without_sentence_capitals(examples: Sequence[Example]) -> Iterable[Example]:
    """Lower a sentence's first word, unless it mostly has a capital elsewhere too."""
    inside = Counter(
        token
        for example in examples
        for before, token in zip(example.tokens, example.tokens[1:], strict=False)
        if before not in SENTENCE_ENDS
    )
    for example in examples:
        tokens = (
            token.lower()
            if before in SENTENCE_ENDS
            and token[0] != "<"
            and inside[token] <= inside[token.lower()]
            else token
            for before, token in zip((".", *example.tokens), example.tokens, strict=False)
        )
        yield example._replace(tokens=tuple(tokens))
