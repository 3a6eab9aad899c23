"""The conditions that a rule's licence can name, and the words that call for them."""

import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path

TABLE = tomllib.loads(Path(__file__).with_name("occasions.toml").read_text(encoding="utf-8"))
EVENTS: dict[str, dict[str, str]] = TABLE["events"]
DETAILS: dict[str, dict[str, str]] = TABLE["details"]
STORY_CONDITIONS = EVENTS | DETAILS
FAMILIES: dict[str, str] = TABLE["families"]
GROUPS = {name: frozenset(listed.split()) for name, listed in TABLE["groups"].items()}
REGISTERS = {name: frozenset(cues.split()) for name, cues in TABLE["registers"].items()}
SORTS = ("side", "person", "organisation", "cause", *TABLE["sorts"])
GRAVITIES = {
    "ordinary": {"light", "harmless"},
    "serious": {"harmless", "weighty"},
    "harm": {"harm", "weighty"},
}

# A rule that is made for the occasion outweighs a general one by this much.
BOOSTS = {
    **dict.fromkeys(("for", "against", "unsure", "chat", "sober"), 1.0),
    **dict.fromkeys(("story", "happening", "decisive", "light", "harmless", "weighty"), 1.0),
    **dict.fromkeys((*SORTS, "thing", "bare", "campaign", "named", "pastime"), 1.0),
    **dict.fromkeys(("measured", "prompted", "awkward"), 1.0),
    "strong": 1.5,
    "harm": 4.0,
    **dict.fromkeys(REGISTERS, 2.5),
    **dict.fromkeys(FAMILIES, 3.0),
    **dict.fromkeys(STORY_CONDITIONS, 6.0),
    **dict.fromkeys(GROUPS["roles"], 6.0),
    **dict.fromkeys(GROUPS["contests"], 12.0),  # general words sound cold to fans
}
OWN_BOOST = 100.0

_WORDS = {
    **{name: entry.get("words", "") for name, entry in STORY_CONDITIONS.items()},
    "story": "this these story headline today",
    "thing": "it|they it|them its|their",
    "happening": "news development sign headway progress",
    "decisive": TABLE["decisive"]["words"],
}
# By word, the condition under which it may be said.
_PRESUPPOSED = {
    word: "|".join(name for name in _WORDS if word in _WORDS[name].split())
    for words in _WORDS.values()
    for word in words.split()
}


def own_topic(topic: str) -> str:
    """The condition on an operator's own words, which may be true of that topic alone."""
    return "topic=" + "_".join(topic.casefold().replace("|", " ").split())


def presupposed_by(words: Iterable[str]) -> set[str]:
    return {_PRESUPPOSED[word] for word in words if word in _PRESUPPOSED}


def tones_of(words: Collection[str]) -> list[str]:
    return [tone for tone, listed in TABLE["tones"].items() if set(listed.split()) & set(words)]
