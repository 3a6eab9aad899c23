"""From a tree's words to a text: the topic, agreement with it, spacing and capitals."""

import re
from collections.abc import Sequence

from generation.sclstm.text import article

TOPIC = "X"
# A word that agrees with the topic holds both its forms: "is|are", "its|their", "less|fewer".
FORMS = "|"
SENTENCE_ENDS = frozenset(".!?")

_CLINGS = re.compile(r"[.,;:!?]+$|n't$|'(s|d|ll|re|ve|m)?$")


def realise(words: Sequence[str], topic: str, plural: bool) -> str:
    text = ""
    for before, word, after in zip([".", *words], words, [*words[1:], ""], strict=False):
        if word == TOPIC:
            spoken = topic
        elif word in ("a", "an"):
            spoken = article(topic if after == TOPIC else after)
        elif word == "'s" and before == TOPIC and topic.endswith(("'s", "’s")):
            continue
        elif word == "'s" and before == TOPIC and _takes_bare_apostrophe(topic, plural):
            spoken = "'"
        else:
            spoken = word.split(FORMS)[-1 if plural else 0]
        # "eBay" and "iPhones" keep their small letter.
        if before in SENTENCE_ENDS and not any(map(str.isupper, spoken.split(" ")[0])):
            spoken = spoken[0].upper() + spoken[1:]
        if word == "." and text[-1:] in SENTENCE_ENDS:  # the topic's own: "Jr.", "Yahoo!"
            continue
        joined = word != TOPIC and (_CLINGS.match(spoken) or (before, word) == ("can", "not"))
        text += spoken if joined or "-" in (before, word) or not text else f" {spoken}"
    return text


def _takes_bare_apostrophe(topic: str, plural: bool) -> bool:
    """As in "taxis'" and "Star Wars'", but not "Airbus's"."""
    return topic.endswith("s") and (plural or not topic.endswith(("ss", "us", "is")))


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text.strip())
