"""Finding an agenda's topics, venues, cuisines, areas and prices in a message."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.util import filter_spans
from spacy.vocab import Vocab

from agendas.schema import Topic
from bot.chat.assistant import ENTITY
from bot.chat.guide import Guide, cuisine_families, lexicon
from bot.chat.message import LINK, Mention, Message, phrase_of, tokens_of
from bot.chat.spelling import Speller, is_english

_TOKENS_READ = 120  # a longer message is an article, which the reader takes whole
_LONGEST_NAME = 8  # words
_STOP_WORDS = frozenset(phrase_of(word) for word in STOP_WORDS)
_OPEN_ENDED = ("share_article", "out_of_scope")  # intents whose words are about anything at all
_NO_CONSTRAINT = ("restaurant", "food", "place", "other", "any", "yes", "no", "")
_NATIONALITY = re.compile(r"\w{2,}(ian|ean|ese|[bcgklnt]an)")
_TRADE = re.compile(r" (restaurant|cafe|pub|bar|bistro)( and \w+( \w+)?)?$")


class _Found(NamedTuple):
    start: int
    end: int
    label: str
    value: str


class _Phrases:
    """Phrases and their plurals, each with a label and a value. The longest match wins."""

    def __init__(self, meanings: Mapping[str, tuple[str, str]]) -> None:
        self._meanings = {
            variant: meaning for phrase, meaning in meanings.items() for variant in _numbers(phrase)
        } | dict(meanings)
        self.words = {word for phrase in self._meanings for word in phrase.split()}
        self._vocab = Vocab()
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("phrase", [Doc(self._vocab, p.split()) for p in self._meanings if p])

    def find(self, tokens: Sequence[str]) -> Iterator[_Found]:
        # spaCy keeps every word that it is shown, so a stranger's other words stay out.
        doc = Doc(self._vocab, [token if token in self.words else "_" for token in tokens])
        for span in filter_spans(self._matcher(doc, as_spans=True)):
            yield _Found(span.start, span.end, *self._meanings[span.text])


def _numbers(phrase: str) -> Iterator[str]:
    yield re.sub(r"(?<=[^aeiou])y$", "ie", phrase) + ("es" if phrase.endswith(("s", "h")) else "s")
    if len(phrase) > 4 and re.search(r"[^siu]s$", phrase):
        yield re.sub(r"ie$", "y", phrase[:-1])


class Vocabulary:
    def __init__(
        self, topics: Sequence[Topic], guide: Guide, examples: Mapping[str, Sequence[str]]
    ) -> None:
        self._everyday = _STOP_WORDS | {
            token
            for intent, lines in examples.items()
            if intent not in _OPEN_ENDED
            for line in lines
            for token in tokens_of(ENTITY.sub("", line))
        }
        self._has_venues = bool(guide.venues)
        self._values = _Phrases(_value_meanings(guide) if guide.venues else {})
        self._topics = _Phrases(_topic_meanings(topics))
        self._names = self._name_table(venue.name for venue in guide.venues)
        self._praise = frozenset(lexicon()["praise"].split(", "))
        self._speller = Speller(
            self._values.words | self._topics.words,
            self._everyday,
            {word for name in self._names for word in name.split()},
        )

    def read(self, text: str) -> Message:
        tokens = [self._speller.mend(t) for t in tokens_of(LINK.sub(" ", text))[:_TOKENS_READ]]
        about = list(self._topics.find(tokens))
        excluded = {found.value for found in about if found.label == "excluded"}
        about = [found for found in about if found.value not in excluded]
        # A topic's keyword may be a word of any request, as "restaurant" is for a food guide.
        distinct = [f for f in about if not self._everyday.issuperset(tokens[f.start : f.end])]
        values = list(self._values.find(tokens))
        venues = [
            v for v in self._venues(tokens) if _is_meant(tokens[v.start : v.end], text, values)
        ]
        starting = _longest_apart([*values, *venues, *distinct])
        taken = {at for found in starting.values() for at in range(found.start, found.end)}
        foreign = [
            at
            for at, token in enumerate(tokens)
            if at not in taken and token.isalpha() and token not in self._everyday
        ]
        if self._has_venues and all(found.label != "food" for found in starting.values()):
            for at in (at for at in foreign if self._is_cuisine(tokens, at)):
                starting[at] = _Found(at, at + 1, "food", tokens[at])
        masked: list[str] = []
        mentions = []
        for at, token in enumerate(tokens):
            if at in starting:
                mentions.append(Mention(starting[at].label, starting[at].value, len(masked)))
                masked.append(starting[at].label.upper())
            elif at not in taken:
                masked.append(token)
        topics = tuple(dict.fromkeys(found.value for found in (*distinct, *about)))
        unknown = tuple(tokens[at] for at in foreign if at not in starting)
        return Message(text, tuple(masked), tuple(mentions), topics, unknown)

    def _is_cuisine(self, tokens: Sequence[str], at: int) -> bool:
        """Whether a word that no list has stands where a cuisine would: "Martian food"."""
        word, after = tokens[at], " ".join(tokens[at + 1 : at + 3])
        if word in self._praise or word.endswith(("ly", "ing", "est")):
            return False
        if re.match(r"(type |style )?(food|cuisine|cooking|dishes)\b", after):
            return True
        is_served = at > 0 and tokens[at - 1] in ("serves", "serving", "serve")
        is_of_a_place = _NATIONALITY.fullmatch(word) and re.match("restaurant|place", after)
        return is_served or bool(is_of_a_place)

    def _venues(self, tokens: Sequence[str]) -> Iterator[_Found]:
        """By look-up: giving 100,000 names to a matcher would take many seconds."""
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
                if name := self._names.get(" ".join(tokens[start:end])):
                    yield _Found(start, end, "venue", name)

    def _name_table(self, names: Iterable[str]) -> dict[str, str]:
        """Whole and shortened names, less those that a request could hold by chance."""
        common = self._everyday | self._values.words
        whole: dict[str, str] = {}
        short: dict[str, str] = {}
        for name in names:
            phrase = phrase_of(name)
            whole.setdefault(phrase, name)
            bare = phrase.removeprefix("the ")
            short.setdefault(bare, name)
            short.setdefault(_TRADE.sub("", bare), name)
            first, *rest = bare.split() or [""]
            if rest and rest[0] not in _STOP_WORDS:
                short.setdefault(f"{first} {rest[0]}", name)
            if len(first) > 4 and not is_english(first):
                short.setdefault(first, name)
        return {
            phrase: name
            for phrase, name in (short | whole).items()
            if not common.issuperset(phrase.split()) and not phrase.isdigit()
        }


def _longest_apart(candidates: Sequence[_Found]) -> dict[int, _Found]:
    """By where they start. Of two that overlap, the longer stays, or else the earlier listed."""
    kept: dict[int, _Found] = {}
    for found in sorted(candidates, key=lambda found: found.start - found.end):
        if all(found.end <= other.start or other.end <= found.start for other in kept.values()):
            kept[found.start] = found
    return kept


def _is_meant(name: Sequence[str], text: str, values: Sequence[_Found]) -> bool:
    """A venue called Romantic is not meant by "somewhere romantic in the north", nor by a typo."""
    if len(name) > 1 or not is_english(name[0]):
        return True
    return name[0].capitalize() in text if values else name[0] in tokens_of(text)


def _topic_meanings(topics: Sequence[Topic]) -> dict[str, tuple[str, str]]:
    meanings = {phrase_of(word): ("excluded", t.name) for t in topics for word in t.exclude}
    meanings |= {phrase_of(word): ("topic", t.name) for t in topics for word in t.keywords}
    return meanings | {phrase_of(t.name).removeprefix("the "): ("topic", t.name) for t in topics}


def _value_meanings(guide: Guide) -> dict[str, tuple[str, str]]:
    """Later entries replace earlier ones, so the venue file has the last word."""
    meanings = {
        cuisine: ("food", _resolve(guide.spellings["food"], cuisine, ()))
        for family in cuisine_families()
        for cuisine in family
    }
    for facet, lines in lexicon()["meanings"].items():
        for phrases, listed in lines.items():
            for phrase in phrases.split(", "):
                value = _resolve(guide.spellings[facet], phrase, listed.split(", "))
                meanings[phrase] = (facet, value)
    if not guide.has("kind", meanings["pub"][1]) and guide.has("food", "gastropub"):
        meanings["pub"] = ("food", guide.spellings["food"]["gastropub"])
    for facet, lines in lexicon()["values"].items():
        for value, phrases in lines.items():
            spelt = guide.spellings[facet].get(value, value)
            meanings |= dict.fromkeys(phrases.split(", "), (facet, spelt))
    for facet in ("area", "food", "kind"):
        for term, spelt in guide.spellings[facet].items():
            if term not in _NO_CONSTRAINT and term not in _STOP_WORDS:
                meanings[term.removeprefix("the ")] = (facet, spelt)
    return meanings


def _resolve(spellings: Mapping[str, str], phrase: str, stands_for: Sequence[str]) -> str:
    """The file's value for a phrase: "center" finds `centre`, and "Asian" `asian oriental`."""
    for term in (phrase, *stands_for):
        if term in spellings:
            return spellings[term]
    wider = [spelt for term, spelt in spellings.items() if f" {phrase} " in f" {term} "]
    return wider[0] if len(wider) == 1 else phrase
