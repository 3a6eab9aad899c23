"""Dependency parses, for induction only. Writing never needs a parser."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from generation.errors import GenerationError
from generation.grammar.surface import FORMS, TOPIC

if TYPE_CHECKING:
    from spacy.tokens import Token as SpacyToken

PIPELINES = ("en_core_web_md", "en_core_web_lg", "en_core_web_sm")

# The parser is shown ordinary words in place of the topic and of pronouns that stand for it.
_STAND_INS = {TOPIC: "Microsoft", "[it]": "it", "[its]": "its", "[less]": "less"}
_SLOT = re.compile(r"(\bX\b|\[it\]|\[its\]|\[less\])")
_PLURALS = {"is": "are", "was": "were", "has": "have", "its": "their", "less": "fewer"}
_SUBJECTS = ("nsubj", "nsubjpass")


class Token(NamedTuple):
    word: str
    tag: str
    relation: str
    governor: int  # a root's is its own index


class Parser:
    def __init__(self, pipeline: str | None = None) -> None:
        import spacy

        name = pipeline or next(filter(spacy.util.is_package, PIPELINES), PIPELINES[0])
        try:
            self._nlp = spacy.load(name, exclude=["ner"])
        except OSError as error:
            raise GenerationError(
                f"Inducing a grammar needs spaCy's English pipeline, and {name} is not installed. "
                f"Run: python -m spacy download {PIPELINES[0]}"
            ) from error

    def parse(self, texts: Iterable[str]) -> Iterator[list[Token]]:
        for doc, slots in self._nlp.pipe(map(_with_stand_ins, texts), as_tuples=True):
            yield [
                Token(_word(token, slots), token.tag_, token.dep_.lower(), token.head.i)
                for token in doc
            ]


def _with_stand_ins(text: str) -> tuple[str, dict[int, str]]:
    """The text to parse, and its slots by offset."""
    shown, slots = "", {}
    for piece in _SLOT.split(" ".join(text.replace(FORMS, " ").split())):
        if piece in _STAND_INS:
            slots[len(shown)] = piece
        shown += _STAND_INS.get(piece, piece)
    return shown, slots


def _word(token: "SpacyToken", slots: dict[int, str]) -> str:
    slot, word = slots.get(token.idx), token.lower_
    if slot == TOPIC:
        return TOPIC
    if slot == "[it]":
        return word + FORMS + ("they" if _is_subject_pronoun(token) else "them")
    if slot or ((token.tag_ == "VBZ" or word == "was") and _subject_offset(token) in slots):
        return word + FORMS + _PLURALS.get(word, token.lemma_.lower())
    starts_sentence = token.is_sent_start or token.nbor(-1).text in ".!?"
    is_name = token.tag_.startswith("NNP") or not starts_sentence or token.text == "I"
    return token.text if is_name else word


def _is_subject_pronoun(token: "SpacyToken") -> bool:
    """In "see it thrive" it is the subject of a verb, and yet the plural is "them"."""
    verbs = [token.head, *(child for child in token.head.children if child.dep_.startswith("aux"))]
    return token.dep_ in _SUBJECTS and any(verb.tag_ in ("VBZ", "VBD", "MD") for verb in verbs)


def _subject_offset(verb: "SpacyToken") -> int | None:
    if verb.dep_.startswith("aux"):
        verb = verb.head
    while True:
        for child in verb.children:
            if child.dep_ in _SUBJECTS:
                return child.idx
        if verb.dep_ != "conj":
            return None
        verb = verb.head
