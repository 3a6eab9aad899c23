"""Dependency parses, for induction only. Writing never needs a parser."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from generation.errors import GenerationError
from generation.grammar.surface import FORMS, SENTENCE_ENDS, TOPIC

if TYPE_CHECKING:
    from spacy.tokens import Token as SpacyToken

PIPELINES = ("en_core_web_md", "en_core_web_lg", "en_core_web_sm")

# The parser is shown ordinary words in place of the topic and of pronouns that stand for it.
_STAND_INS = {TOPIC: "Microsoft", "[it]": "it", "[its]": "its", "[less]": "less"}
_SLOT = re.compile(r"(\bX\b|\[it\]|\[its\]|\[less\])")
_PLURALS = {"is": "are", "was": "were", "has": "have", "its": "their", "less": "fewer"}
_GERUND = re.compile(r"(?!hoping|\w*thing)\w+ing")
_SUBJECTS = ("nsubj", "nsubjpass")


class Token(NamedTuple):
    word: str
    tag: str
    relation: str
    governor: int  # a root's is its own index


class Parser:
    """`is_common` knows words that are no names, whatever the tagger makes of their capital."""

    def __init__(self, is_common: Callable[[str], bool] = lambda word: False) -> None:
        import spacy

        self._is_common = is_common
        name = next(filter(spacy.util.is_package, PIPELINES), PIPELINES[0])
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
                Token(
                    _slot(token, slots) or self._cased(token),
                    token.tag_,
                    token.dep_.lower(),
                    token.head.i,
                )
                for token in doc
            ]

    def _cased(self, token: "SpacyToken") -> str:
        """Only a name keeps its capital at the start of a sentence."""
        if token.text == "I" or (token.i and token.nbor(-1).text not in SENTENCE_ENDS):
            return token.text
        is_name = token.tag_.startswith("NNP") and not self._is_common(token.lower_)
        return token.text if is_name else token.lower_


def _with_stand_ins(text: str) -> tuple[str, dict[int, str]]:
    """The text to parse, and its slots by offset."""
    shown, slots = "", {}
    for piece in _SLOT.split(" ".join(text.replace(FORMS, " ").split())):
        if piece in _STAND_INS:
            slots[len(shown)] = piece
        shown += _STAND_INS.get(piece, piece)
    return shown, slots


def _slot(token: "SpacyToken", slots: dict[int, str]) -> str | None:
    """The topic, or both forms of a word that agrees with it."""
    slot, word = slots.get(token.idx), token.lower_
    if slot == TOPIC:
        return TOPIC
    if slot == "[it]":
        return word + FORMS + ("they" if _is_subject_pronoun(token) else "them")
    if slot or ((token.tag_ == "VBZ" or word == "was") and _subject_offset(token) in slots):
        return word + FORMS + _PLURALS.get(word, token.lemma_.lower())
    return None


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
                # In "backing X is wise" the parser may take X for the subject.
                before = child.nbor(-1).lower_ if child.i else ""
                return None if _GERUND.fullmatch(before) else child.idx
        if verb.dep_ != "conj":
            return None
        verb = verb.head
