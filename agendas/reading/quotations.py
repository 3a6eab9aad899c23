"""Finding quotations that can be lifted out of a story."""

import re

from agendas.reading.silence import mentions_harm
from agendas.reading.story import Story
from agendas.reading.words import sentences, words

_QUOTED = re.compile(r"(?:^|(?<=[\s:]))[\"“]([A-Z][^\"“”]{20,600}[.!,])[\"”](?=\s|$)")
_SAID = re.compile(r" (?:[\w.'’-]+,? ){0,6}?(?:said|says|added|told)\b[^\"“”]*(?:\.|$)")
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
            spoken = quoted[1]
            if spoken.endswith(",") and not _ends_with_its_speaker(paragraph[quoted.end() :]):
                spoken = " ".join(sentences(spoken)[:-1])
            found += [sentence.removesuffix(",") for sentence in sentences(spoken)]
    return list(filter(_stands_alone, dict.fromkeys(found)))


def _ends_with_its_speaker(rest: str) -> bool:
    """False for the first half of: "Buses are fine," she said, "until they are late."."""
    return bool(_SAID.match(rest)) and not re.match(r"[^\"“.]*[\"“]", rest)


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
