"""Text made ready for a template. Nothing here writes markup: the templates escape it all."""

import hashlib
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

from bot.channels.spans import printable, split_spans
from bot.explaining import describe_xor
from bot.store.drafts import DraftRow

EXCERPT_LENGTH = 300
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))


class Run(NamedTuple):
    text: str
    href: str = ""


def web_link(url: str) -> str:
    """Empty for anything but an http(s) address."""
    return url if url.lower().startswith(("http://", "https://")) and site_name(url) else ""


def site_name(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def link_runs(text: str) -> list[Run]:
    return [
        Run(span.text, web_link(span.text) if span.kind == "link" and span.live else "")
        for span in split_spans(text)
        if span.text
    ]


def word_runs(text: str, words: list[str]) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is one of the words."""
    choices = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({choices})(?!\w)", text, flags=re.I) if choices else [text]
    return ((piece, bool(number % 2)) for number, piece in enumerate(pieces))


def excerpt(text: str, length: int = EXCERPT_LENGTH) -> str:
    text = " ".join(text[: length * 2].split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0].rstrip(",;:.") + "…"


def xor_terms(draft: DraftRow) -> tuple[str, str, str]:
    """The stance, the reading and the reaction."""
    stance, _, rest = describe_xor(draft).rpartition(" ⊕ ")
    reading, _, reaction = rest.partition(" → ")
    return stance, reading, reaction


def fingerprint(text: str) -> str:
    """Stands for a draft's words in a form, where a browser would change their line ends."""
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def span_of_time(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    for unit, size in _UNITS:
        if seconds >= size * 1.5 or seconds == size:
            return counted(round(seconds / size), unit)
    return "a minute"


def relative_time(moment: datetime, now: datetime) -> str:
    if timedelta(seconds=-1) < now - moment < timedelta(minutes=1):
        return "just now"
    span = span_of_time(now - moment)
    return f"{span} ago" if moment < now else f"in {span}"


def sentence(text: str) -> str:
    """Reasons are stored as clauses."""
    text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text}."


def displayed(value: object) -> object:
    """Applied to all that a template prints. Markup, a subclass of str, has been through it."""
    return printable(value) if type(value) is str else value
