"""Sentences that are whole and clean enough to be lifted out of a story."""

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
_DEBRIS = re.compile(r"[()/]|\w\.\w| -|- ")

LEAD_WORDS, _LONGEST_LEAD = range(7, 37), 220  # the second in characters
_PLACE = r"(?:[A-Z\d][\w.]{0,20},? )"
_AGENCY = r"(?:\([A-Za-z .]{2,20}\)\s*[-–—:]*(?=\s*[A-Z])|/[A-Z]+/\.?)"
_DATELINE = re.compile(rf"^(?:{_PLACE}{{0,5}}{_AGENCY}|{_PLACE}{{1,4}}[-–—]+(?=\s*[A-Z]))\s*")
_MARKUP = re.compile(
    r"[\[\]{}<>@#*_\\|=~`]|\.\.|…|\w\.[a-z]{2}|\w/\w{4}|[,;.]-|[./]/|/\.|\w- |\?\w|^Share "
)
_INITIALS = re.compile(r"\b[A-Z]\.$")  # where the sentence splitter may have stopped early
_RUN_IN = re.compile(r"\w (?:An?|The|But|It|In|When|With|As) [a-z]")  # a heading or a caption
_SMALL = "(?:the|an?|of|to|in|on|at|by|be|is|was|are|and|for|from|that|with|ha[sd]|have|said|will)"
# A hyphen where a scraper lost a space.
_LOST_SPACE = re.compile(rf"(?<!-)\b{_SMALL}-|-{_SMALL} |[,;]-\w|['’]s-")
_MANY_LOST = 3  # in a story, for any of its hyphens to be in doubt
# A doubled phrase, a missing space, or a possessive without its s.
_GARBLED = re.compile(rf"\b{_SMALL}[A-Z]|\b(\w+(?: \w+)?) \1\b|^[^'‘]*[^\Ws]['’] ")
# "London-opened" has lost a space, whereas "London-based" has not.
_JOINED = re.compile(
    r"\b[A-Z][a-z]+-(?!(?:based|led|backed|owned|born|made|listed|run|held|funded|style|era|wide"
    r"|bound|winning|nominated|speaking|controlled|sponsored|built)\b)[a-z]{4}"
)


def quotable_lead(story: Story) -> str:
    """The first sentence, if it will do. Later ones lean on it, and mislead on their own."""
    bare = (_DATELINE.sub("", sentence) for sentence in story.sentences[bool(story.title) :][:3])
    lead = next((sentence for sentence in bare if len(sentence.split()) >= 5), "")  # no byline
    is_whole = (
        len(lead.split()) in LEAD_WORDS
        and len(lead) <= _LONGEST_LEAD
        and lead.rstrip('"”').endswith(".")
        and not _INITIALS.search(lead)
        and lead.count('"') % 2 == 0
        and lead.count("“") == lead.count("”")
        and lead.count("(") == lead.count(")")
    )
    return lead if is_whole and _is_clean(lead, story) and not _RUN_IN.search(lead) else ""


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
    distinct = dict.fromkeys(text.removesuffix(",") for text in found)
    return [text for text in distinct if _stands_alone(text) and _is_clean(text, story)]


def _stands_alone(sentence: str) -> bool:
    return (
        len(sentence.split()) in _WORDS
        and not sentence.endswith("?")
        and _LEANING.isdisjoint(word.text.lower() for word in words(sentence))
        and not _DEBRIS.search(sentence)
    )


def _is_clean(sentence: str, story: Story) -> bool:
    return (
        sentence[0].isupper()
        and sentence in story.body  # splitting drops unreadable letters, and a name with them
        and not ("-" in sentence and len(_LOST_SPACE.findall(story.body)) >= _MANY_LOST)
        and not _LOST_SPACE.search(sentence)
        and sentence.split()[0].rstrip(",").lower() not in _JOINING
        and not _MARKUP.search(sentence)
        and not _GARBLED.search(sentence)
        and not _JOINED.search(sentence, 1)
        and not mentions_harm(sentence)
    )
