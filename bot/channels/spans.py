"""Splitting a post into words and the things that a platform would act on."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from agendas.schema import Agenda

BREAK = "\u200b"  # invisible, and no platform reads a name or a link across it
_ACTIVE = re.compile(r"(?i:https?://)\S+|[@＠]\w(?:[\w.@-]*\w)?(?::\d+)?|[#＃]\w+")
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_CLOSING = ".,;:!?'\"’”…*_~"
# Characters that would end a link early, and an @ that Mastodon would take for a mention.
_UNSAFE_IN_LINK = re.compile(r"""[<>"`|\\{}\[\]^“”]|(?<![=/\w])@|[.,;:!?'*~]$""")


class Span(NamedTuple):
    kind: Literal["words", "link", "mention", "tag"]
    text: str
    live: bool = False  # the operator wrote it, so it may do what it does


def printable(text: str) -> str:
    """Without control characters, or those that reverse the text around them."""
    return _CONTROLS.sub("", text)


def split_spans(text: str, own: Collection[str] = ()) -> Iterator[Span]:
    """Mentions and tags are live if they are in `own`; links also if they are not quoted."""
    text, done = printable(text), 0
    quoted = range(text.find("“"), text.rfind("”")) if "“" in text else range(0)
    for found in _ACTIVE.finditer(text):
        yield Span("words", text[done : found.start()])
        token = found[0]
        if token[0] in "hH":
            token = token if token in own else _without_closing(token)
            yield Span("link", token, token in own or found.start() not in quoted)
        else:
            yield Span("mention" if token[0] in "@＠" else "tag", token, token in own)
        done = found.start() + len(token)
    yield Span("words", text[done:])


def active_tokens(text: str) -> frozenset[str]:
    return frozenset(span.text for span in split_spans(text) if span.kind != "words")


def agenda_tokens(agenda: Agenda) -> frozenset[str]:
    """The tags, mentions and links that the operator put in the agenda."""
    return active_tokens(" ".join(" ".join((t.name, *t.points)) for t in agenda.topics))


def defused(span: Span) -> str:
    """As it is written where the platform finds links and mentions for itself."""
    if span.live:
        return whole_link(span.text) if span.kind == "link" else span.text
    return re.sub(r"[@＠](?=\S)|:(?=//)", rf"\g<0>{BREAK}", span.text)


def whole_link(url: str) -> str:
    return _UNSAFE_IN_LINK.sub(lambda c: f"%{ord(c[0]):02X}" if c[0] in ".~" else quote(c[0]), url)


def count_graphemes(text: str) -> int:
    if text.isascii():
        return len(text)
    import regex

    return len(regex.findall(r"\X", text))


def _without_closing(link: str) -> str:
    """The punctuation of the sentence around a link is not part of it."""
    return link.rstrip(_CLOSING if "(" in link else _CLOSING + ")")
