"""Sentences, words and lemmas, by spaCy's rules and lookup tables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import spacy
from spacy.language import Language
from spacy.lookups import load_lookups
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

# Extracted text often loses the space after a full stop, or has a dash where a paragraph ended.
_RUN_TOGETHER = re.compile(
    r"(?<=[a-z\d][.!?])-?(?=[A-Z][a-z ])|(?<=[.!?][\"”])-(?=\S)|(?<=\.)-(?=[\"“A-Z])"
)
_UNBROKEN = re.compile(r"\S{60,}")  # addresses and debris, on which the tokenizer is slow
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\u00ad\u200b\ufeff\ufffd\ud800-\udfff]")
_WRAPPED_LINE = re.compile(r"(?<=[\w,;])[ \t\r]*\n[ \t]*(?=[a-z])")
_MOST_REMEMBERED_WORDS = 200_000
_SENTENCIZER = Sentencizer()


@dataclass(frozen=True)
class Word:
    text: str
    lemma: str
    stem: str  # for matching: the lemma without a plural that the lookup table missed
    is_content: bool


@cache
def _pipeline() -> Language:
    return spacy.blank("en")


def _tokenize(text: str) -> Doc:
    if len(_pipeline().vocab) > _MOST_REMEMBERED_WORDS:
        _pipeline.cache_clear()  # spaCy remembers every word it meets, and a bot runs for months
    return _pipeline()(_UNBROKEN.sub(" ", _UNPRINTABLE.sub("", text)))


@cache
def _lemmas() -> spacy.lookups.Table:
    return load_lookups("en", ["lemma_lookup"]).get_table("lemma_lookup")


@lru_cache(maxsize=30_000)
def _word(text: str) -> Word:
    lower = text.lower()
    lemma = _lemmas().get(lower, lower).lower()
    stop_words = _pipeline().Defaults.stop_words
    is_content = text.isalpha() and len(text) > 2 and stop_words.isdisjoint((lower, lemma))
    return Word(text, lemma, lemma.removesuffix("s") if len(lemma) > 4 else lemma, is_content)


def words(text: str) -> list[Word]:
    """Without punctuation or possessives, so that "wind-farm's" has the words of "wind farms"."""
    return [
        _word(token.text)
        for token in _tokenize(text)
        if not (token.is_punct or token.is_space or token.lower_ in ("'s", "’s"))
    ]


def paragraphs(text: str) -> list[str]:
    lines = _RUN_TOGETHER.sub("\n", _WRAPPED_LINE.sub(" ", text)).splitlines()
    return [" ".join(line.split()) for line in lines if line.strip()]


def sentences(paragraph: str) -> list[str]:
    found: list[str] = []
    carried = ""
    for sentence in _SENTENCIZER(_tokenize(paragraph)).sents:
        text, carried = carried + sentence.text, ""
        if text.endswith((' "', " “", " (")):  # spaCy leaves an opening mark with the last sentence
            text, carried = text[:-1], text[-1]
        found.append(text.strip())
    return [sentence for sentence in found if sentence]


def phrase_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds any of the phrases or its plural, in any case, however it is spaced or hyphenated."""
    spelled = [
        r"[\s\-‐‑–]+".join(re.sub("['’]", "['’]", re.escape(part)) for part in parts)
        for phrase in phrases
        if (parts := phrase.replace("-", " ").split())
    ]
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled) or '(?!)'})(?:e?s)?(?!\w)", re.IGNORECASE)
