"""What holds of a request, and so which rules are licensed.

Every rule keeps the licence of the sentence it came from: conditions such as `for team|person
result`, all of which must hold. A rule that is made for the occasion outweighs a general one.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import get_args, get_type_hints

from generation.grammar.request import OpinionRequest
from generation.grammar.surface import sentences_of

_TABLE = tomllib.loads(Path(__file__).with_name("occasions.toml").read_text(encoding="utf-8"))
_OPENING = 600  # characters
_SCANNED = 3000  # characters searched for a register's cues
_CLEAR_TOPIC_WEIGHT = 0.1  # of all the weight that the topic model gives

EVENTS: dict[str, dict[str, str]] = _TABLE["events"]
REGISTERS = {name: frozenset(cues.split()) for name, cues in _TABLE["registers"].items()}
KINDS: tuple[str, ...] = get_args(get_type_hints(OpinionRequest)["kind"])
PRESUPPOSED = {word: name for name, event in EVENTS.items() for word in event["words"].split()}
PRESUPPOSED |= dict.fromkeys(["this", "these", "news", "story", "headline", "today"], "story")

PRESUPPOSED |= dict.fromkeys(_TABLE["decisive"]["words"].split(), "decisive")
_DECISIVE = frozenset(_TABLE["decisive"]["events"].split())

_BOOSTS = {
    **dict.fromkeys(("for", "against", "story", "decisive"), 1.0),
    **dict.fromkeys((*KINDS, "bare", "chat", *_TABLE["topics"]), 1.5),
    **dict.fromkeys(_TABLE["families"], 14.0),
    **dict.fromkeys(REGISTERS, 2.5),
    **dict.fromkeys(EVENTS, 12.0),
    "unsure": 2.0,
    "strong": 3.0,
    "plain": 1.0,
}
CONDITIONS = frozenset(_BOOSTS)
_OWN_TOPIC, _OWN_BOOST = "topic=", 100.0


class Occasion:
    def __init__(self, request: OpinionRequest) -> None:
        has_story = bool(request.story.strip())
        self.sentiment = request.sentiment if has_story else 0  # no news, no reaction
        self.holds = {
            "for" if request.stance > 0 else "against",
            "strong" if abs(request.stance) > 1 else "plain",
            own_topic(request.topic),
            *_traits(request),
            *(_of_story(request) if has_story else ["chat"]),
        }
        if has_story and not self.sentiment:
            self.holds.add("unsure")
        if "people" in self.holds:
            self.holds.discard("against")  # nothing is ever said against a group of people
        if self.holds & _DECISIVE:
            self.holds.add("decisive")
        elif self.sentiment:
            self.holds.discard("strong")
            self.sentiment = 1 if self.sentiment > 0 else -1
        # Whatever hurts people on the other side, only the words written for that will do.
        is_glad_of_harm = request.stance < 0 < self.sentiment
        harms = {"hardship", "injury" if request.kind in ("team", "person") else "mishap"}
        self._required = harms & self.holds if is_glad_of_harm else set()
        self._weights: dict[str, float] = {}

    def weigh(self, licence: str) -> float:
        if licence not in self._weights:
            weight = float(not self._required or not self._required.isdisjoint(licence.split()))
            for condition in licence.split():
                met = self.holds.intersection(condition.split("|"))
                weight *= max((_BOOSTS.get(name, _OWN_BOOST) for name in met), default=0.0)
            self._weights[licence] = weight
        return self._weights[licence]


def own_topic(topic: str) -> str:
    """The condition on an operator's own words, which may be true of that topic alone."""
    return _OWN_TOPIC + "_".join(topic.casefold().replace("|", " ").split())


def presupposed_by(words: Iterable[str]) -> set[str]:
    return {PRESUPPOSED[word] for word in words if word in PRESUPPOSED}


def _traits(request: OpinionRequest) -> set[str]:
    name = request.topic.lower()
    traits = {trait for trait, pattern in _TABLE["topics"].items() if re.search(pattern, name)}
    stem = re.sub(r"^the | (industry|sector|power|energy|market|mining)$", "", name)
    families = {family for family, names in _TABLE["families"].items() if re.fullmatch(names, stem)}
    if request.kind in ("team", "person"):
        return {request.kind}
    if request.kind == "cause" and "people" in traits:
        return {"people"}
    if request.kind != "cause" or "trades" in traits:
        return {"organisation" if request.kind == "cause" else request.kind, *families}
    # "More cycling" and "fewer drones", but not "more the minimum wage" or "less Brexit".
    if request.topic.islower() and not re.match(r"(the|an?|our|my|your)\b", name):
        traits.add("bare")
    return {"cause", *traits, *families}


def _of_story(request: OpinionRequest) -> set[str]:
    story = request.story.lstrip()[:_SCANNED].lower().replace("’", "'")
    headline, _, text = story.partition("\n")
    first_sentence = sentences_of(text[:_OPENING])[0]
    spans = {"headline": headline, "lead": f"{headline}. {first_sentence}"}
    spans["opening"] = story[:_OPENING]
    register = _register(story, request)

    def happened(event: dict[str, str]) -> bool:
        if "register" in event and event["register"] not in register:
            return False
        if not all(_cue(event[name]).search(spans[name]) for name in spans if name in event):
            return False
        doubted = spans["lead" if "lead" in event else "headline"]
        return "unless" not in event or not _cue(event["unless"]).search(doubted)

    # In a story on "the travel ban", a ban is the topic and not something that befell it.
    own = presupposed_by(request.topic.lower().split())
    events = {name for name, event in EVENTS.items() if happened(event)} - own
    return {"story", *register, *events}


@cache
def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


def _register(story: str, request: OpinionRequest) -> list[str]:
    words = set(re.findall(r"[\w-]+", story))
    total = sum(request.topic_words.values()) or 1.0
    scores = {
        name: len(cues & words)
        + sum(request.topic_words.get(cue, 0.0) for cue in cues) / total / _CLEAR_TOPIC_WEIGHT
        for name, cues in REGISTERS.items()
    }
    best = max(scores, key=lambda name: scores[name])
    return [best] if scores[best] >= 3 else []
