"""The restaurant model's training texts.

The generator imitates three kinds: draws from the phrasebook, the E2E texts that use only phrases
which those draws use too, and the plain style's consensus texts. Most E2E texts have slips of
grammar or fact, so only the classifiers and the consensus read all of them.
"""

import random
from collections.abc import Iterator, Mapping, Sequence

import torch

from generation.meaning import Slot
from generation.sclstm.examples import Corpus, Example, common_nouns
from generation.sclstm.fitting import Report
from generation.sclstm.restaurants import crowd
from generation.sclstm.restaurants.awkward import is_awkward
from generation.sclstm.restaurants.consensus import Consensus, PlainSearch
from generation.sclstm.restaurants.patterns import GUARD
from generation.sclstm.restaurants.phrasebook import Phrasebook
from generation.sclstm.text import Tokens
from generation.venues.facts import facts_of
from generation.venues.files import VenueError, venue_from_mr

VARIED_TEXTS = 60_000
_PLAIN_SHARE = 0.125
_DRAWS = 100
# The shapes that `facts_of` gives, and their weights in a made-up MR. A star marks a filler.
_SHAPES: dict[str, dict[str, float]] = {
    "kind": {"restaurant*": 2, "other*": 3},
    "food": {"cuisine*": 5, "dish*": 1.5, "fast": 1},
    "price": dict.fromkeys(["cheap", "moderate", "expensive"], 3)
    | {"amount*": 1, "under*": 2, "over*": 2, "range*": 2},
    "rating": {"low": 2, "average": 2, "good": 1, "high": 2, "bottom*": 2, "middle*": 2, "top*": 3},
    "area": {"riverside": 3, "centre": 3, "district*": 2, "street*": 1, "address*": 1},
    "family": {"yes": 1, "no": 1},
    "near": {"*": 1},
}
_COMMON_KINDS = [Slot("kind", "restaurant", "restaurant"), Slot("kind", "other", "pub")]


def restaurant_corpus(
    references: Mapping[str, Sequence[str]], size: int, seed: int, report: Report
) -> Corpus:
    rng, phrasebook = random.Random(seed), Phrasebook()
    torch.manual_seed(seed)
    by_mr = list(_crowd_examples(references))
    written = []
    for done in range(size):
        written += _draw(phrasebook, _made_up_mr(rng), rng)
        report("varied texts", done + 1, size)
    approved = {run for example in written for run in _runs(example.tokens)}
    sound, others = [], []
    for example in (example for examples in by_mr for example in examples):
        tokens = crowd.corrected(example.tokens)
        if approved.issuperset(_runs(tokens)) and _reads_well(example.slots, tokens):
            sound.append(example._replace(tokens=tokens))
        else:
            others.append(example)
    consensus = Consensus([(_cues(group[0].slots), [e.tokens for e in group]) for group in by_mr])
    seen = [group[0].slots for group in by_mr]
    mrs = [
        _crossed(rng.choices(seen, k=2), rng) if rng.random() < 0.7 else _made_up_mr(rng)
        for _ in range(int(size * _PLAIN_SHARE))
    ]
    search, plain = PlainSearch(phrasebook, consensus), []
    for done, slots in enumerate(mrs, 1):
        if best := search.best(slots, _cues(slots)):
            plain.append(Example(slots, best, plain=True))
        report("plain texts", done, len(mrs))
    return Corpus([*written, *sound, *plain], others)


def _crowd_examples(references: Mapping[str, Sequence[str]]) -> Iterator[list[Example]]:
    for mr, texts in references.items():
        try:
            slots = facts_of(venue_from_mr(mr)[0]).slots
        except VenueError as error:
            raise VenueError(f"{mr} is no venue. {error}") from error
        yield [Example(slots, crowd.as_written(text, slots)) for text in texts]


def _made_up_mr(rng: random.Random) -> tuple[Slot, ...]:
    """Anything from a bare name to a full record, since E2E has only the fuller ones."""
    slots, fullness = [Slot("name", filler="name")], rng.choice([0.35, 0.6, 0.8, 0.9])
    for attribute, shapes in _SHAPES.items():
        if rng.random() < (max(fullness, 0.85) if attribute == "kind" else fullness):
            [shape] = rng.choices(list(shapes), list(shapes.values()))
            slots.append(Slot(attribute, shape.rstrip("*"), "x" if "*" in shape else ""))
    return tuple(slots)


def _crossed(mrs: Sequence[tuple[Slot, ...]], rng: random.Random) -> tuple[Slot, ...]:
    """The first MR, with most of its gaps filled from the second."""
    slots = {slot.attribute: slot for slot in mrs[1] if rng.random() < 0.7}
    slots |= {slot.attribute: slot for slot in mrs[0]}
    if rng.random() < 0.5:
        slots["kind"] = rng.choice(_COMMON_KINDS)
    return tuple(slots[attribute] for attribute in ("name", *_SHAPES) if attribute in slots)


def _cues(slots: Sequence[Slot]) -> list[str]:
    return [*(slot.feature for slot in slots), *common_nouns(slots)]


def _draw(phrasebook: Phrasebook, slots: tuple[Slot, ...], rng: random.Random) -> list[Example]:
    features = [slot.feature for slot in slots]
    for _ in range(_DRAWS):
        tokens = phrasebook.draw(features, rng)
        if tokens and _reads_well(slots, tokens):
            return [Example(slots, tokens)]
    return []


def _reads_well(slots: Sequence[Slot], tokens: Tokens) -> bool:
    return not is_awkward(slots, tokens) and not GUARD.faults(slots, tokens)


def _runs(tokens: Tokens) -> Iterator[Tokens]:
    text = ("", "", *tokens, "")
    return (text[start : start + 4] for start in range(len(text) - 3))
