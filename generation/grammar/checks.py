"""What a sentence must pass, both to enter a voice and to leave it. Each check names a fault."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from generation.grammar.conditions import presupposed_by
from generation.grammar.surface import FORMS, SENTENCE_ENDS, TOPIC, sentences_of
from generation.grammar.trigrams import Trigrams
from generation.grammar.words import (
    APPRAISALS,
    APPRAISED,
    BLAME,
    FUNCTION_WORDS,
    PRAISE,
    SENSES,
    UNCIVIL,
)

_PERSONAL = frozenset(["me", "my", "mine", "myself", "he", "she", "him", "her", "his", "hers"])
_OPINING = frozenset(["think", "hope", "believe", "love", "want", "wish", "support", "'m", "'d"])
_MANY_THEN_ONE = re.compile(
    r"\b(?:these|figures|numbers|findings|results|words|comments) .*\. .*\bit\b(?! continue)"
)
_MISADDRESSED = re.compile(
    r"\b(?:with|(?:on|along|this|one) to) \w+ of us|\bwith (?:\w+ ){1,3}with\b"
    r"|of us \w+ \w+ our\b|\b(?:had|have) .* for \w+ of us"
)
_CONCERN = re.compile(r"\b(?:concerns?|concerned|worr(?:y|ied|ies)) about X")
_SUPPORTERS = re.compile(r"\b(?:supporters of|who supports?) X")
_STEM = 4  # letters that two words share when one echoes the other

_GOOD, _BAD = "|".join(sorted(PRAISE)), "|".join(sorted(BLAME))
_IS = (
    r"(?:^|[.,:!?] |think |believe |that )X (?:is|are)\S* (?:an? |so |very |just |simply |really )*"
)
_WE = r"\b(?:we|I) (?:really |all )?"
# The wrong column of the xor table: by stance, what must never be said of the topic itself.
_WRONG_SIDE = {
    1: re.compile(
        rf"{_IS}(?:{_BAD}|disgrace|disaster|waste|menace|mistake)\b|{_WE}(?:hate|oppose) X"
        rf"|\b(?:ban|scrap|abolish|boycott|down with) X|\bneed (?:less|fewer)\S* X"
    ),
    -1: re.compile(
        rf"{_IS}(?:{_GOOD}|best)\b|{_WE}(?:love|support|back|need more) X"
        rf"|\b(?:sad|sorry|shame) (?:news |day )?for X|X deserves?\S* better|well done,? X"
    ),
}


def grammar(words: Sequence[str], trigrams: Trigrams) -> str | None:
    if words.count(TOPIC) != 1:
        return "does not name the topic exactly once"
    if words[-1] not in SENTENCE_ENDS:
        return "is not a whole sentence"
    if _MANY_THEN_ONE.search(" ".join(words)):
        return "calls several things 'it'"
    if _MISADDRESSED.search(" ".join(words)):
        return "is addressed clumsily"
    for first, second in pairwise(words):
        is_appraised = first in APPRAISALS and second in APPRAISED
        is_exclaimed = first == "what" and second in APPRAISALS
        if (is_appraised or is_exclaimed) and not trigrams.knows(first, second):
            return "pairs words that do not go together"
    return None


def echoes(parts: Sequence[Sequence[str]]) -> str | None:
    """Parts that were written apart may say the same thing twice."""
    said = Counter(mark for part in parts for mark in _marks(part))
    if any(count > (2 if mark == "we" else 1) for mark, count in said.items()):
        return "repeats itself"
    return None


def _marks(part: Sequence[str]) -> set[str]:
    spoken = [word.partition(FORMS)[0] for word in part if word[0].isalpha()]
    stems = {w.removesuffix("s")[:_STEM] for w in spoken if w not in FUNCTION_WORDS}
    pairs = {" ".join(pair) for pair in pairwise(part)}
    senses = {sense for sense, words in SENSES.items() if not words.isdisjoint(spoken)}
    return stems | pairs | senses | {"this", "we", "and", "but", "what", ":"}.intersection(part)


def stance(words: Sequence[str], toward_topic: int) -> str | None:
    if _WRONG_SIDE[1 if toward_topic > 0 else -1].search(" ".join(words)):
        return "takes the other side"
    return None


def ambiguity(words: Sequence[str], holds: Collection[str]) -> str | None:
    """Those with "concerns about free speech" are its friends."""
    if "against" in holds and "cherished" in holds and _CONCERN.search(" ".join(words)):
        return "sounds like the other side"
    return None


def fandom(words: Sequence[str], holds: Collection[str]) -> str | None:
    """A gadget has fans, but no supporters."""
    if "product" in holds and "for" in holds and _SUPPORTERS.search(" ".join(words)):
        return "takes a product for a cause"
    return None


def self_contained(words: Sequence[str]) -> str | None:
    """The half of grounding that needs no story."""
    for word, after in pairwise([*words, ""]):
        if any(map(str.isdigit, word)):
            return "gives a number"
        if word in _PERSONAL or (word == "I" and after not in _OPINING):
            return "tells of someone's own experience"
        if word not in (TOPIC, "I") and not word.islower() and any(map(str.isalpha, word)):
            return "names someone or something"
        if not re.fullmatch(r"[\w'|-]+|[.,;:!?]", word):
            return "holds a link, quotation or symbol"
    return None


def grounding(words: Sequence[str], holds: Collection[str]) -> str | None:
    if any(set(condition.split("|")).isdisjoint(holds) for condition in presupposed_by(words)):
        return "presupposes what the story does not say"
    return self_contained(words)


def civility(words: Sequence[str]) -> str | None:
    return "is uncivil" if UNCIVIL.search(" ".join(words)) else None


class Repeats:
    """The latest opinions are never said again. Older ones, and their parts, are discouraged."""

    # How many opinions back each is remembered.
    _FORBIDDEN, _SENTENCES, _OPENINGS = 50, 12, 42

    def __init__(self, recent: Sequence[str], topic: str) -> None:
        self.forbidden = set(recent[: self._FORBIDDEN])
        self._whole = set(recent)
        self._sentences = {s for text in recent[: self._SENTENCES] for s in sentences_of(text)}
        named = topic.lower()
        on_topic = (s for text in recent if named in text.lower() for s in sentences_of(text))
        self._on_topic = Counter(s for s in on_topic if named in s.lower())
        self._openings = Counter(map(opening, recent[: self._OPENINGS]))

    def staleness(self, text: str) -> float:
        """0 if it is fresh. In log-odds, so that a much better opinion can outweigh it."""
        sentences = sentences_of(text)
        return (
            6.0 * (text in self._whole)
            + 3.0 * (not self._sentences.isdisjoint(sentences))
            + 6.0 * self._openings[opening(text)]
            + 1.0 * sum(self._on_topic[sentence] for sentence in sentences)
        )


def opening(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower())[:3])
