"""A chat message, and what it names."""

import re
import unicodedata
from dataclasses import dataclass

MAX_MESSAGE_CHARACTERS = 20_000
TOO_LONG = (
    f"That is too long for me. I read up to {MAX_MESSAGE_CHARACTERS:,} characters; "
    "for an article, its opening or its link will do."
)
FAILED = "Sorry, something went wrong, and this bot couldn't answer that."
SLOTS_WANTED = "kibitz_slots"  # a message with this metadata gets its sender's slots back
LINK = re.compile(r"\b(?:https?://|www\.)[^\s<>\"]+", re.IGNORECASE)

_WORD_OR_STOP = re.compile(r"[^\W_]+|[,.?!;:]")
_MARKS = re.compile("['’`\u0300-\u036f]")


def tokens_of(text: str) -> list[str]:
    """Words and stops, without the case, accents and apostrophes that people leave out."""
    text = unicodedata.normalize("NFKD", text.replace("&", " and ")).casefold()
    return _WORD_OR_STOP.findall(_MARKS.sub("", text))


def phrase_of(text: str) -> str:
    return " ".join(token for token in tokens_of(text) if token.isalnum())


@dataclass(frozen=True)
class Mention:
    label: str  # a facet, "venue" or "topic"
    value: str  # as the agenda or the venue file spells it, where they have it
    at: int  # its place among the message's tokens


@dataclass(frozen=True)
class Message:
    text: str
    tokens: tuple[str, ...]  # typos mended, and each mention replaced by its label in capitals
    mentions: tuple[Mention, ...]
    topics: tuple[str, ...]  # found apart from the mentions: "pubs" can be a kind and a topic
    foreign: tuple[str, ...]  # words that are no part of any request that the bot knows

    @property
    def masked(self) -> str:
        return " ".join(self.tokens)

    def says(self, pattern: str) -> bool:
        """Whether a regular expression matches whole words of the masked text."""
        return re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.masked) is not None

    def value(self, label: str) -> str | None:
        return next((m.value for m in self.mentions if m.label == label), None)
