"""The conditions that a topic's name and a story's words meet."""

import re

from generation.grammar.conditions import (
    DETAILS,
    EVENTS,
    FAMILIES,
    GROUPS,
    REGISTERS,
    STORY_CONDITIONS,
    TABLE,
    presupposed_by,
)
from generation.grammar.request import OpinionRequest

_OPENING = 600  # characters
_SCANNED = 3000  # characters searched for a register's cues
_CLEAR_TOPIC_WEIGHT = 0.1  # of all the weight that the topic model gives
# By whether the operator is for it, the sorts that a plain cause may be taken for.
_GUESSED = {
    True: ("measure", "sector", "product", "service"),
    False: ("measure", "sector", "product", "scourge"),
}
_SMALL = ("the", "a", "of", "for", "and", "s")
_SAYS = TABLE["speech"]["verbs"]
_NO_PLAYER = ("pastime", "work", "institution")  # cricket, the World Cup, FIFA


def of_topic(request: OpinionRequest, story: set[str], seems: str) -> set[str]:
    """The topic's one sort, and what else its name tells."""
    name, kind = request.topic.lower(), request.kind
    head = name.partition(" in ")[0]  # "doping in sport" is no sport
    sorts = (s for s, ends in TABLE["sorts"].items() if re.search(rf"\b(?:{ends})$", head))
    sort = next(sorts, kind) if kind in ("cause", "organisation") else kind
    if kind == "organisation" and sort not in ("sector", "service"):
        sort = kind  # "the Greens" are not people, nor "Unite" a measure
    if sort == "people" and seems and re.search(" (?:of|for) ", name):
        sort = "cause"  # "free travel for pensioners" only mentions them
    if seems == "people" and sort in ("cause", "organisation"):
        sort = seems
    stem = re.sub(r"^the | (industry|sector|power|energy|market|mining)$", "", name)
    families = {family for family, names in FAMILIES.items() if re.fullmatch(names, stem)}
    if sort == "cause" and not families and seems in _GUESSED[request.stance > 0]:
        sort = seems
    if sort == "service" and request.stance < 0:
        sort = kind  # its opponents have no words of their own
    # A name that is not known to be a team's is one if it plays matches.
    has_played = request.event in ("result", "title") and sort in ("sector", "people")
    is_political = seems == "figure" or request.event == "election"  # it borrows sport's words
    is_player = "sport" in story and kind == "person" and not is_political
    competes = request.event in GROUPS["contests"] or is_player
    plays = has_played or (competes and sort in ("person", "organisation"))
    if kind == "team" or (plays and seems not in _NO_PLAYER):
        is_sport = re.search(rf"\b(?:{TABLE['sorts']['sector']})$", name)
        return {"side"} if is_sport else {"side", "named"}  # nobody "beats Welsh rugby"
    # "More cycling" and "fewer drones", but not "more the minimum wage" or "fewer prices".
    is_bare = request.topic.islower() and not re.search(r"^(the|an?|our|my|your)\b|prices$", name)
    is_campaign = sort == "measure" or re.search(rf"\b(?:{TABLE['campaigns']['ends']})$", name)
    more = {
        "bare": is_bare and sort in ("cause", "scourge"),
        "campaign": is_campaign or (families and sort == "cause"),
        "pastime": seems in ("pastime", "work"),  # jazz has fans, and assisted dying has none
        "cherished": seems in ("ideal", "service"),
    }
    return {sort, *families, *(trait for trait, holds in more.items() if holds)}


def of_story(request: OpinionRequest) -> set[str]:
    """Its register, the topic's role, and the event and details that its own words bear out."""
    story = request.story[:_SCANNED].lower().replace("’", "'")
    event = request.event
    details = {name for name, entry in DETAILS.items() if entry.get("event", event) == event}
    details |= EVENTS.keys() & {event}
    details = {name for name in details if _is_borne_out(STORY_CONDITIONS[name], story[:_OPENING])}
    if event == "jobs" and request.stance * request.sentiment < 0:  # lost, not made
        details.add("hardship")
    # In a story on "the travel ban", a ban is the topic and not something that befell it.
    details -= presupposed_by(request.topic.lower().split()) - {event}
    return {"story", *_register(story, request), *_role(request), *details}


def _role(request: OpinionRequest) -> frozenset[str]:
    """The reader takes some who are only spoken of for speakers, so the opening must say so too."""
    if request.role == "speaking":
        names = "|".join(w for w in re.findall(r"\w+", request.topic.lower()) if w not in _SMALL)
        said = rf"\b(?:{names})\b[^\s.]* (?:[^\s.]+ ){{0,5}}(?:{_SAYS})\b|(?:^|\n)(?:{names}):"
        credited = rf"(?:[,\"”] (?:{_SAYS})|according to) (?:[^\s.]+ ){{0,6}}(?:{names})\b"
        if not re.search(f"{said}|{credited}", request.story[:_OPENING], re.IGNORECASE):
            return frozenset()
    return GROUPS["roles"] & {request.role}


def _is_borne_out(entry: dict[str, str], opening: str) -> bool:
    def has(cue: str) -> bool:
        return bool(re.search(rf"\b(?:{cue})\b", opening))

    return has(entry.get("cue", "")) and not ("unless" in entry and has(entry["unless"]))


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
