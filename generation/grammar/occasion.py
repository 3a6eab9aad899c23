"""What holds of a request, and so which rules are licensed.

Every rule keeps the licence of the sentence it came from: conditions such as `for side|person
result`, all of which must hold. A rule that is made for the occasion outweighs a general one.
"""

from generation.grammar.circumstances import of_story, of_topic
from generation.grammar.conditions import BOOSTS, FAMILIES, GRAVITIES, GROUPS, OWN_BOOST, own_topic
from generation.grammar.request import OpinionRequest

_DISPUTED = GROUPS["disputed"].union(FAMILIES)


class Occasion:
    def __init__(self, request: OpinionRequest) -> None:
        has_story = bool(request.story.strip())
        self.sentiment = request.sentiment if has_story else 0  # no news, no reaction
        story = of_story(request) if has_story else {"chat"}
        self.holds = {
            "for" if request.stance > 0 else "against",
            own_topic(request.topic),
            *story,
            *GRAVITIES[request.gravity],
            *of_topic(request, story),
        }
        if has_story and not (request.event == "call" and self.sentiment):  # a view, not news
            self.holds.add("happening")
        if request.kind == "team" or self.holds.isdisjoint(("side", "person")):
            self.holds.add("thing")  # a player is no "it"
        if has_story and not self.sentiment:
            self.holds.add("unsure")
        if "people" in self.holds:
            self.holds.discard("against")  # nothing is ever said against a group of people
        is_bittersweet = self.sentiment > 0 and "hardship" in self.holds
        if self.holds & GROUPS["decisive"] and not is_bittersweet:
            self.holds.add("decisive")
        elif self.sentiment:
            self.sentiment = 1 if self.sentiment > 0 else -1
        if abs(self.sentiment or request.stance) > 1:
            self.holds.add("strong")
        self._required: set[str] = set()  # a rule must name one of these, if there are any
        if restraint := _restraint(request, self.sentiment, self.holds):
            self.holds.add(restraint)
            self._required = {restraint, *FAMILIES}  # a family's reasons are always sober
        self._weights: dict[str, float] = {}

    def weigh(self, licence: str) -> float:
        if licence not in self._weights:
            weight = float(not self._required or not self._required.isdisjoint(licence.split()))
            for condition in licence.split():
                met = self.holds.intersection(condition.split("|"))
                weight *= max((BOOSTS.get(name, OWN_BOOST) for name in met), default=0.0)
            self._weights[licence] = weight
        return self._weights[licence]


def _restraint(request: OpinionRequest, sentiment: int, holds: set[str]) -> str:
    """Where plain joy would be callous, regret spiteful or either rash: the wording to keep to."""
    is_disputed = bool(holds & _DISPUTED)
    if request.stance < 0 < sentiment:
        if "hardship" in holds:
            return "hardship"
        is_hurt = "injury" in holds or ("injured" in holds and "decisive" not in holds)
        if "side" in holds and is_hurt:
            return "injury"
        # An opponent's outage or scandal is other people's trouble too.
        is_fault = "fault" in holds and not holds & {"measure", "scourge", "person"}
        if is_fault or ("weighty" in holds and not is_disputed):
            return "harm"
    may_be_at_fault = "for" in holds and holds & {"person", "organisation"}  # so no pity either
    if "harm" in holds and (sentiment >= 0 or may_be_at_fault):
        return "harm"
    if request.stance < 0 and sentiment < 0 and not is_disputed:
        return "reserved"
    is_obscure = {"against", "scourge"} <= holds and not holds & GROUPS["plain_for_a_scourge"]
    is_open = request.is_tentative or request.event in GROUPS["unsettled"]
    return "guarded" if sentiment and (is_open or is_obscure) else ""
