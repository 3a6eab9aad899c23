"""Parses stored from spaCy's pipeline, so that induction is tested without it."""

import json
from pathlib import Path

from generation.grammar.parsing import Token

DATA = Path(__file__).with_name("grammar_data")
_STORED = json.loads((DATA / "parses.json").read_text(encoding="utf-8"))


def parse(text):
    fields = (token.split("/") for token in _STORED[text].split())
    return [Token(word, tag, relation, int(head)) for word, tag, relation, head in fields]


class StoredParser:
    texts = tuple(_STORED)

    def __init__(self, is_common=None):
        pass

    def parse(self, texts):
        return map(parse, texts)
