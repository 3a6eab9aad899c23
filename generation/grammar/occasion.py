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
        if self.holds & GROUPS["decisive"] and not (
            self.sentiment > 0 and "hardship" in self.holds
        ):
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
        is_open = request.is_tentative or request.event in GROUPS["unsettled"]
        is_open |= {"against", "scourge"} <= holds and holds.isdisjoint(
            GROUPS["plain_for_a_scourge"]
        )
        return "guarded" if self.sentiment and is_open else ""

    def weigh(self, licence: str) -> float:
        if licence not in self._weights:
            is_apt = not {self._restraint, *FAMILIES}.isdisjoint(licence.split())
            weight = float(not self._restraint or is_apt)  # a family's reasons are always sober
            for condition in licence.split():
                met = self.holds.intersection(condition.split("|"))
                weight *= max((BOOSTS.get(name, OWN_BOOST) for name in met), default=0.0)
            self._weights[licence] = weight
        return self._weights[licence]
