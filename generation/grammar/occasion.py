"""What holds of a request, and so which rules are licensed.

Every rule keeps the licence of the sentence it came from: conditions such as `for side|person
result`, all of which must hold. A rule that is made for the occasion outweighs a general one.
"""

import re
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path

from generation.grammar.request import OpinionRequest

_TABLE = tomllib.loads(Path(__file__).with_name("occasions.toml").read_text(encoding="utf-8"))
_OPENING = 600  # characters
_SCANNED = 3000  # characters searched for a register's cues
_CLEAR_TOPIC_WEIGHT = 0.1  # of all the weight that the topic model gives

EVENTS: dict[str, dict[str, str]] = _TABLE["events"]
REGISTERS = {name: frozenset(cues.split()) for name, cues in _TABLE["registers"].items()}
SORTS = ("side", "person", "organisation", "cause", *_TABLE["sorts"])
_DETAILS: dict[str, dict[str, str]] = _TABLE["details"]
_DECISIVE = frozenset(_TABLE["decisive"]["events"].split())
_DISPUTED = {"cause", "measure", "scourge", "side", *_TABLE["families"]}
_DISPUTED.update(_TABLE["disputed"]["events"].split())
_CONTESTS = ("result", "title", "preview", "injury")
_UNSETTLED = ("remarks", "comment", "feature", "lawsuit", "talks")  # nothing to cheer or mourn yet
_GRAVITIES = {
    "ordinary": {"light", "harmless"},
    "serious": {"harmless", "weighty"},
    "harm": {"harm", "weighty"},
}
_WORDS = {
    **{name: entry.get("words", "") for name, entry in (EVENTS | _DETAILS).items()},
    "story": "this these story headline today",
    "thing": "it|they it|them its|their",
    "happening": "news development sign",
    "decisive": _TABLE["decisive"]["words"],
}
# By word, the condition under which it may be said.
_PRESUPPOSED = {
    word: "|".join(name for name in _WORDS if word in _WORDS[name].split())
    for words in _WORDS.values()
    for word in words.split()
}

_BOOSTS = {
    **dict.fromkeys(
        ("for", "against", "story", "happening", "thing", "decisive", "unsure", "chat", "bare"), 1.0
    ),
    **dict.fromkeys(
        (*SORTS, "campaign", "light", "harmless", "weighty", "reserved", "guarded", "named"), 1.0
    ),
    "harm": 10.0,
    **dict.fromkeys(_TABLE["families"], 3.0),
    **dict.fromkeys(REGISTERS, 2.5),
    **dict.fromkeys((*EVENTS, *_DETAILS), 25.0),
    **dict.fromkeys(_CONTESTS, 80.0),  # fans have their own words, and general ones sound cold
    "strong": 1.5,
}
CONDITIONS = frozenset(_BOOSTS)
_OWN_TOPIC, _OWN_BOOST = "topic=", 100.0


class Occasion:
    def __init__(self, request: OpinionRequest) -> None:
        has_story = bool(request.story.strip())
        self.sentiment = request.sentiment if has_story else 0  # no news, no reaction
        story = _of_story(request) if has_story else {"chat"}
        self.holds = {
            "for" if request.stance > 0 else "against",
            own_topic(request.topic),
            *story,
            *_GRAVITIES[request.gravity],
            *_traits(request, story),
        }
        if has_story and not (request.event == "call" and self.sentiment):  # a view, not news
            self.holds.add("happening")
        if request.kind == "team" or self.holds.isdisjoint(("side", "person")):
            self.holds.add("thing")  # a player is no "it"
        if has_story and not self.sentiment:
            self.holds.add("unsure")
        if "people" in self.holds:
            self.holds.discard("against")  # nothing is ever said against a group of people
        if self.holds & _DECISIVE and not (self.sentiment > 0 and "hardship" in self.holds):
            self.holds.add("decisive")
        elif self.sentiment:
            self.sentiment = 1 if self.sentiment > 0 else -1
        if abs(self.sentiment or request.stance) > 1:
            self.holds.add("strong")
        self._restraint = self._restraint_for(request)
        self.holds.update(self._restraint.split())
        self._weights: dict[str, float] = {}

    def _restraint_for(self, request: OpinionRequest) -> str:
        """Where plain joy would be callous or regret spiteful: a condition for every rule."""
        holds = self.holds
        if request.stance < 0 < self.sentiment:
            if "hardship" in holds:
                return "hardship"
            is_hurt = "injury" in holds or ("injured" in holds and "decisive" not in holds)
            if "side" in holds and is_hurt:
                return "injury"
            if "fault" in holds and holds.isdisjoint(("measure", "scourge", "person")):
                return "harm"  # someone's outage or recall is everyone's trouble
        if self.sentiment >= 0 and "harm" in holds:
            return "harm"
        if request.stance < 0 and self.sentiment < 0 and holds.isdisjoint(_DISPUTED):
            return "reserved"
        is_open = request.is_tentative or request.event in _UNSETTLED
        return "guarded" if self.sentiment and is_open else ""

    def weigh(self, licence: str) -> float:
        if licence not in self._weights:
            weight = float(not self._restraint or self._restraint in licence.split())
            for condition in licence.split():
                met = self.holds.intersection(condition.split("|"))
                weight *= max((_BOOSTS.get(name, _OWN_BOOST) for name in met), default=0.0)
            self._weights[licence] = weight
        return self._weights[licence]


def own_topic(topic: str) -> str:
    """The condition on an operator's own words, which may be true of that topic alone."""
    return _OWN_TOPIC + "_".join(topic.casefold().replace("|", " ").split())


def presupposed_by(words: Iterable[str]) -> set[str]:
    return {_PRESUPPOSED[word] for word in words if word in _PRESUPPOSED}


def tones_of(words: Collection[str]) -> list[str]:
    return [tone for tone, listed in _TABLE["tones"].items() if set(listed.split()) & set(words)]


def _traits(request: OpinionRequest, story: set[str]) -> set[str]:
    """The topic's one sort, and what else its name tells."""
    name, kind = request.topic.lower(), request.kind
    sorts = (s for s, ends in _TABLE["sorts"].items() if re.search(rf"\b(?:{ends})$", name))
    sort = next(sorts, kind) if kind in ("cause", "organisation") else kind
    if kind == "organisation" and sort not in ("sector", "service"):
        sort = kind  # "the Greens" are not people, nor "Unite" a measure
    if sort == "service" and request.stance < 0:
        sort = kind  # its opponents have no words of their own
    # A name that is not known to be a team's is one if it plays matches.
    has_played = request.event in ("result", "title") and sort in ("sector", "people")
    competes = request.event in _CONTESTS or ("sport" in story and kind == "person")
    if kind == "team" or has_played or (competes and sort in ("person", "organisation")):
        is_sport = re.search(rf"\b(?:{_TABLE['sorts']['sector']})$", name)
        return {"side"} if is_sport else {"side", "named"}  # nobody "beats Welsh rugby"
    stem = re.sub(r"^the | (industry|sector|power|energy|market|mining)$", "", name)
    families = {family for family, names in _TABLE["families"].items() if re.fullmatch(names, stem)}
    # "More cycling" and "fewer drones", but not "more the minimum wage" or "less Brexit".
    is_bare = request.topic.islower() and not re.match(r"(the|an?|our|my|your)\b", name)
    is_campaign = sort == "measure" or re.search(rf"\b(?:{_TABLE['campaigns']['ends']})$", name)
    more = {
        "bare": is_bare and sort in ("cause", "scourge"),
        "campaign": is_campaign or (families and sort == "cause"),
    }
    return {sort, *families, *filter(more.__getitem__, more)}


def _of_story(request: OpinionRequest) -> set[str]:
    story = request.story[:_SCANNED].lower().replace("’", "'")
    details = {
        name
        for name, entry in (EVENTS | _DETAILS).items()
        if entry.get("event", name if name in EVENTS else request.event) == request.event
        and re.search(rf"\b(?:{entry.get('cue', '')})\b", story[:_OPENING])
        and not re.search(rf"\b(?:{entry.get('unless', '(?!)')})\b", story[:_OPENING])
    }
    if request.event == "jobs" and request.stance * request.sentiment < 0:  # lost, not made
        details.add("hardship")
    # In a story on "the travel ban", a ban is the topic and not something that befell it.
    details -= presupposed_by(request.topic.lower().split()) - {request.event}
    return {"story", *_register(story, request), *details}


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
