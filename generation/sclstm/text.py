"""Between texts and tokens: delexicalisation, and the way back with articles and capitals."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from generation.meaning import Slot

Tokens = tuple[str, ...]

SENTENCE_ENDS = (".", "?", "!")
_TOKEN = re.compile(r"<[^<>]+>|[$£€]?\w+(?:[-'./]\w+)*\+?|(?<=>)'s\b|\S")
_VOWEL_SOUND = re.compile(
    r"(?!eu|ewe|one\b|once|uni|u[bgkrstyz][aeiour])[aeiou]|hour|honest|honou?r|heir|8|1[18](?!\d)",
    re.IGNORECASE,
)
_VOWEL_LETTER = re.compile(r"[AEFHILMNORSX][A-Z]{0,2}\b")


def tokenise(text: str) -> Tokens:
    """Articles all become `a`, since what follows may be a placeholder."""
    tokens = _TOKEN.findall(text.replace("’", "'"))
    return tuple("a" if token in ("an", "An") else token for token in tokens)


def is_placeholder(token: str) -> bool:
    return len(token) > 1 and token[0] == "<"


def delexicalise(text: str, slots: Iterable[Slot]) -> str:
    """Put each slot's placeholder where the text has its filler."""
    for slot in sorted(slots, key=lambda slot: -len(slot.filler)):
        if slot.filler:
            filler = rf"(?<![\w<:]){re.escape(slot.filler)}(?![\w>:])"
            text = re.sub(filler, slot.placeholder, text, flags=re.IGNORECASE)
    return text


def sentences(tokens: Sequence[str]) -> list[Tokens]:
    ends = [i + 1 for i, token in enumerate(tokens[:-1]) if token in SENTENCE_ENDS]
    return [tuple(tokens[a:b]) for a, b in zip([0, *ends], [*ends, len(tokens)], strict=True)]


def realise(tokens: Sequence[str], slots: Iterable[Slot]) -> str:
    """Fill the placeholders. A name stays as it was given, even where it opens a sentence."""
    fillers = {slot.placeholder: slot.filler for slot in slots}
    words = [fillers.get(token, token) for token in tokens]
    text = ""
    for i, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if token == "a" and i + 1 < len(words):
            word = article(words[i + 1])
        opens = i == 0 or tokens[i - 1] in SENTENCE_ENDS
        if opens and token != "<name>" and word.partition(" ")[0].islower():
            word = word[:1].upper() + word[1:]
        if token == "." and text.endswith(SENTENCE_ENDS):
            continue
        is_attached = token in (*SENTENCE_ENDS, ",", ";", ":", ")", "'s") or text.endswith("(")
        text += word if is_attached or not text else f" {word}"
    return text


def article(word: str) -> str:
    plain = unicodedata.normalize("NFD", word)
    is_vowel = _VOWEL_LETTER.match(plain) or _VOWEL_SOUND.match(plain)
    return "an" if is_vowel and not re.match(r"U[A-Z]", plain) else "a"
