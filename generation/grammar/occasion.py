"""What holds of a request, and so which rules are licensed.

Every rule keeps the licence of the sentence it came from: conditions such as `for side|person
result`, all of which must hold. A rule that is made for the occasion outweighs a general one.
"""

from generation.grammar.circumstances import of_story, of_topic
from generation.grammar.conditions import (
    BOOSTS,
    EVENTS,
    FAMILIES,
    GRAVITIES,
    GROUPS,
    OWN_BOOST,
    own_topic,
)
from generation.grammar.request import OpinionRequest

_SOMEONE = ("figure", "artist", "athlete")
_DISPUTED = GROUPS["disputed"].union(FAMILIES)
# What gives an operator cause to restate their stance.
_PROMPTS = GROUPS["roles"].union(FAMILIES, ["chat"]) - {"setting"}
_EVENTFUL = EVENTS.keys() - GROUPS["unsettled"]
_OPPONENTS = frozenset(("organisation", "person", "sector", "product"))  # unlike a rival team


class Occasion:
    def __init__(self, request: OpinionRequest, seems: str = "") -> None:
        """`seems` is the sort of thing that the critic takes the topic for."""
        has_story = bool(request.story.strip())
        self.sentiment = request.sentiment if has_story else 0  # no news, no reaction
        story = of_story(request) if has_story else {"chat"}
        self.holds = {
            "for" if request.stance > 0 else "against",
            "sober",
            "measured",
            own_topic(request.topic),
            *story,
            *GRAVITIES[request.gravity],
            *of_topic(request, story, seems),
        }
        is_talk = request.event in GROUPS["unsettled"]
        if has_story and not (self.sentiment and (is_talk or request.is_tentative)):
            self.holds.add("happening")
        is_someone = seems in _SOMEONE or not self.holds.isdisjoint(("side", "person"))
        if request.kind == "team" or not is_someone:
            self.holds.add("thing")  # a player is no "it"
        if has_story and not self.sentiment:
            self.holds.add("unsure")
        if "people" in self.holds:
            self.holds.discard("against")  # nothing is ever said against a group of people
        if _is_decisive(request, self.sentiment, self.holds):
            self.holds.add("decisive")
        elif self.sentiment:
            self.sentiment = 1 if self.sentiment > 0 else -1
        if abs(self.sentiment or request.stance) > 1:
            self.holds.add("strong")
        self._required: set[str] = set()  # a rule must name one of these, if there are any
        if restraint := _restraint(request, self.sentiment, self.holds):
            self.holds.add(restraint)
            self._required = {restraint, *FAMILIES}  # a family's reasons are always sober
            if restraint == "harm":
                self._required.add("sober")
        elif request.may_be_bad and request.stance > 0 and not self.sentiment:
            self.holds.add("awkward")  # a supporter would follow it, but not recommend it
            self._required = {"awkward", own_topic(request.topic)}
        if request.is_tentative and self.sentiment:  # the win may be the other side's
            self.holds -= EVENTS.keys() - {restraint}
        if self.holds & (_PROMPTS | _EVENTFUL if self.sentiment else _PROMPTS):
            self.holds.add("prompted")
        self._weights: dict[str, float] = {}

    def weigh(self, licence: str) -> float:
        if licence not in self._weights:
            weight = float(not self._required or not self._required.isdisjoint(licence.split()))
            for condition in licence.split():
                met = self.holds.intersection(condition.split("|"))
                weight *= max((BOOSTS.get(name, OWN_BOOST) for name in met), default=0.0)
            self._weights[licence] = weight
        return self._weights[licence]


def _is_decisive(request: OpinionRequest, sentiment: int, holds: set[str]) -> bool:
    """Whether to call the news good or bad outright, and not only say how the operator takes it."""
    is_bittersweet = sentiment > 0 and "hardship" in holds
    is_petty = request.stance < 0 and bool(holds & _OPPONENTS)  # to cheer, or to mourn
    is_muted = is_bittersweet or is_petty or request.is_tentative
    return bool(holds & GROUPS["decisive"]) and not is_muted


def _restraint(request: OpinionRequest, sentiment: int, holds: set[str]) -> str:
    """Where plain joy or pity would be callous: the wording to keep to."""
    is_disputed = bool(holds & _DISPUTED)
    if request.stance < 0 < sentiment:
        if "hardship" in holds and "scourge" not in holds:  # nobody "differs with" unemployment
            return "harm" if "measure" in holds else "hardship"  # a law has no workers
        is_hurt = "injury" in holds or ("injured" in holds and "decisive" not in holds)
        if "side" in holds and is_hurt:
            return "injury"
        # An opponent's outage or scandal is other people's trouble too.
        is_fault = "fault" in holds and not holds & {"measure", "scourge", "person"}
        if is_fault or ("weighty" in holds and not is_disputed):
            return "harm"
    may_be_at_fault = "for" in holds and holds & {"person", "organisation"}  # so no pity either
    return "harm" if "harm" in holds and (sentiment >= 0 or may_be_at_fault) else ""
