"""Whom the bot answers, and what it may repeat. Nothing here reads a clock or the store."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.channels.social import Mention
from bot.channels.spans import split_spans

MAX_QUESTION = 2000
PER_THREAD = 6
PER_PERSON_A_DAY = 10
PER_DAY = 100
COPIED_WORDS = 6  # a run of this many of the asker's words is a quotation

_FILLER = (
    r"(?:please|pls|plz|just|ok|okay|hey|oh|no|now|bot|kindly|thanks|thank you|it|that|this"
    r"|already|i said|(?:can|could|will|would) you|i (?:want|would like|d like) to|me|for good)"
)
_ADDRESSING = r"(?:repl|respond|answer|messag|tag|mention|bother|spam|contact|ping)\w*"
# "Stop" as a whole clause, since "the bus stop" and "stop the mine" are something else.
_STOP_CLAUSE = re.compile(
    rf"(?:{_FILLER} )*(?:(?:stop ?)+|opt ?out|unsubscribe|go away|shut up|no more replies)"
    rf"(?: {_FILLER})*"
)
# An order, not a report such as "they never replied to me" or "the council never answers".
_DO_NOT = r"(?<!\bthey )(?:don t|dont|do not|never)(?! \w+(?:ed|s)\b)"
_STOP_PHRASE = re.compile(
    rf"\b(?:stop|quit|{_DO_NOT})(?: ever)? "
    rf"(?:{_ADDRESSING}(?: (?:to|at))? (?:me|us|my|our)\b|(?:talk|writ|speak)\w* to (?:me|us)\b"
    rf"|(?:repl|respond|answer|messag|spam)\w*(?: again| any ?more| {_FILLER})*$)"
    r"|\b(?:don t|dont|do not) (?:at )?me\b"  # "don't @ me"
    r"|\bleave (?:me|us) alone\b|\bnobots?\b"
)
_NO_BOTS = re.compile(r"#\s?nobots?\b", re.IGNORECASE)


@dataclass(frozen=True)
class History:
    """Replies drafted so far."""

    opted_out: bool
    in_thread: int
    to_person_today: int
    today: int


def question_of(mention: Mention) -> str:
    """Its words without the names that address it."""
    spans = split_spans(mention.text[:MAX_QUESTION])
    return "".join(span.text for span in spans if span.kind != "mention").strip(" ,:\n")


def asks_to_stop(question: str) -> bool:
    clauses = [" ".join(_words(clause)) for clause in re.split(r"[.,;:!?\n–—]| - ", question)]
    return any(_STOP_CLAUSE.fullmatch(c) or _STOP_PHRASE.search(c) for c in clauses)


def reason_to_ignore(mention: Mention) -> str:
    if mention.by_self:
        return "the bot wrote it"
    if mention.by_bot:
        return "a bot wrote it"
    if _NO_BOTS.search(mention.bio):
        return "the profile says #nobot"
    return "" if mention.tagged else "it does not tag the bot"


def reason_to_keep_quiet(history: History) -> str:
    if history.opted_out:
        return "they asked the bot to stop"
    if history.in_thread >= PER_THREAD:
        return "the thread has had its share of replies"
    if history.to_person_today >= PER_PERSON_A_DAY:
        return "they have had their replies for the day"
    return "the bot has made its replies for the day" if history.today >= PER_DAY else ""


def links_in(text: str) -> set[str]:
    return {span.text for span in split_spans(text) if span.kind == "link"}


def repeats(reply: str, question: str, own_links: Collection[str]) -> bool:
    """Whether a reply links or quotes what the stranger supplied."""
    if links_in(reply) & links_in(question) - set(own_links):
        return True
    return bool(_runs(reply) & _runs(question))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _words(text)
    return {tuple(words[n : n + COPIED_WORDS]) for n in range(len(words) - COPIED_WORDS + 1)}
