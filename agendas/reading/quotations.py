"""Finding quotations that can be lifted out of a story."""

import re

from agendas.reading.silence import mentions_harm
from agendas.reading.story import Story
from agendas.reading.words import sentences, words

_QUOTED = re.compile(r"(?:^|(?<=[\s:]))[\"“]([A-Z][^\"“”]{20,600}[.!,])[\"”](?=\s|$)")
_SAID = r"\b(?:said|says|added|told)\b"
_INTRODUCED = re.compile(rf"^$|[\"”] $|{_SAID}[^\"“”]{{0,60}}[:,.] $")
_ATTRIBUTED = re.compile(rf" (?:\S+ ){{0,6}}?{_SAID}")
_RESUMED = re.compile(r"[^\"“]*[^.] [\"“]")
_WORDS = range(6, 26)
# Words that lean on what was said before, or on who is speaking and when.
_LEANING_WORDS = """i me my mine myself we us our ours ourselves you your yours he him his she her
    they them their theirs it its this that these those here there's such also too either else
    other others another same former latter instead however therefore then today tonight tomorrow
    yesterday both why one"""
_LEANING = frozenset(_LEANING_WORDS.split())
_JOINING = frozenset(["and", "but", "so", "or", "yet", "because", "which", "not", "yes", "no"])
_DEBRIS = re.compile(r"[\[\](){}<>@#*_/\\|=]|\.\.|…|\w\.\w| -|- ")


def standalone_quotations(story: Story) -> list[str]:
    """Whole quoted sentences, as the story has them, that need nothing around them."""
    found = []
    for paragraph in story.paragraphs:
        for quoted in _QUOTED.finditer(paragraph):
            before, after = paragraph[: quoted.start()], paragraph[quoted.end() :]
            spoken = sentences(quoted[1])
            if not quoted[1].endswith(","):
                found += spoken if _INTRODUCED.search(before) else []
            elif _ATTRIBUTED.match(after):
                # Not the first half of: "Buses are fine," she said, "until they are late."
                found += spoken[:-1] if _RESUMED.match(after) else spoken
    return list(filter(_stands_alone, dict.fromkeys(text.removesuffix(",") for text in found)))


def _stands_alone(sentence: str) -> bool:
    spoken = [word.text.lower() for word in words(sentence)]
    return (
        len(sentence.split()) in _WORDS
        and sentence[0].isupper()
        and not sentence.endswith("?")
        and _LEANING.isdisjoint(spoken)
        and spoken[0] not in _JOINING
        and not _DEBRIS.search(sentence)
        and not mentions_harm(sentence)
    )
