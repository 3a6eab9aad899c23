"""People's own comments, sifted into lines that a voice can safely learn from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import regex

from generation.errors import GenerationError
from generation.grammar import checks
from generation.grammar.conditions import own_topic, presupposed_by
from generation.grammar.corpus import Line
from generation.grammar.induction import Parsed, lexicon_sentiment
from generation.grammar.parsing import Parser, Token
from generation.grammar.surface import SENTENCE_ENDS, TOPIC, sentences_of
from generation.grammar.words import APPRAISALS, NEGATIONS, SENSES
from generation.tables import read_table, read_text

TEXT_COLUMNS = ("text", "comment", "post", "content", "body", "message", "fulltext", "value")
_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
_MOST_WORDS = 35
_MOST_CHARACTERS = 5000  # of one comment
_QUOTES = str.maketrans("’‘", "''")
_LINKS_AND_TAGS = regex.compile(
    r"https?://\S+|\p{Extended_Pictographic}\ufe0f?|(?<=[.!?])(?: #\w+)+|(?: #\w+)+$"
)
# A reaction speaks of the news; any other sentence about the topic states the stance.
_REACTS = re.compile(
    r"\b(?:news|this|today|headline|story|what an?|(?:glad|good|great|sad|sorry|pleased|delighted"
    r"|thrilled|nice|lovely|shame|disappoint\w+|gutted) to (?:see|hear|read))\b",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(r"(?:and|but|also|because|however|he|she|they|these|those)\b", re.I)
_ONE_OCCASION = re.compile(
    r"\b(?:yesterday|tomorrow|tonight|(?:last|next|this) (?:night|week|weekend|month|year|morning)"
    r"|two|three|four|five|six|seven|eight|nine|ten|dozens?|hundreds?|thousands?|[mb]illions?"
    r"|per ?cent)\b"
)
_BARE_REACTION = re.compile(
    r"(?:what|such|this is|that's|that is)?(?: such)?(?: (?:an?|so|really|very)\b)? ?"
    r"(?P<appraisal>\w+)"
    r"(?P<object> (?:news|development|to (?:hear|see|read)(?: it| that| this)?))?[.!]"
)
_SLIPS = re.compile(r"^\w+[.!]|^\w+ to \w+[.!]|\ban? \w+ news")  # too curt, or not English
_VERDICTS = {"shame": -1, "pity": -1, "disappointment": -1}  # these need no object
_FEELINGS = APPRAISALS | dict.fromkeys(SENSES["GLAD"], 1) | dict.fromkeys(SENSES["SORRY"], -1)
_MILD = ("good", "glad", "happy", "encouraging", "welcome", "sad", "sorry", "bad", *_VERDICTS)


@dataclass(frozen=True)
class OwnTopic:
    name: str
    stance: int


@dataclass
class Sifted:
    comments: int = 0
    kept: list[Parsed] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # sentences, by fault
    examples: dict[str, str] = field(default_factory=dict)  # the first with each fault

    def drop(self, sentence: str, fault: str) -> None:
        self.dropped[fault] += 1
        self.examples.setdefault(fault, sentence)


def is_table(path: Path) -> bool:
    return not _TABLES.isdisjoint(suffix.lower() for suffix in path.suffixes[-2:])


def read_comments(path: Path) -> Iterator[str]:
    """A table's text column, or each line of a text file."""
    if not is_table(path):
        texts: Iterable[str | None] = read_text(path).splitlines()
    else:
        texts = (row.first(TEXT_COLUMNS) for row in read_table(path, TEXT_COLUMNS))
    found = False
    for text in texts:
        if text := " ".join((text or "").translate(_QUOTES).split()):
            found = True
            yield text[:_MOST_CHARACTERS]
    if not found:
        raise GenerationError(
            f"{path} holds no comments. Give one a line, or a table with a column called `text`."
        )


def sift_own(comments: Iterable[str], topics: Sequence[OwnTopic], parser: Parser) -> Sifted:
    """An operator's sentences that name a topic and could be said again of another story."""
    sifted, seen = Sifted(), set[str]()
    # The longest name first, so that "coal power" is not taken for "coal".
    by_name = {t.name.casefold(): t for t in sorted(topics, key=lambda t: -len(t.name))}
    names = re.compile(rf"(?<![\w#@-])({'|'.join(map(re.escape, by_name))})(?![\w-])", re.I)
    for comment in comments:
        sifted.comments += 1
        for sentence in sentences_of(_LINKS_AND_TAGS.sub("", comment).strip('-*•"“” ')):
            named = [by_name.get(name.casefold()) for name in names.findall(sentence)]
            if not sentence or sentence.casefold() in seen:
                continue
            seen.add(sentence.casefold())
            if len(named) != 1 or not named[0] or re.search(rf"\b{TOPIC}\b", sentence):
                sifted.drop(sentence, "does not name one of the agenda's topics exactly once")
            elif len(sentence.split()) > _MOST_WORDS:
                sifted.drop(sentence, f"is over {_MOST_WORDS} words long")
            else:
                text = names.sub(TOPIC, sentence) + ("" if sentence[-1] in SENTENCE_ENDS else ".")
                (tokens,) = parser.parse([text])
                line = _own_line(text, tokens, named[0])
                if isinstance(line, Line):
                    sifted.kept.append((line, tokens))
                else:
                    sifted.drop(sentence, line)
    return sifted


def _own_line(text: str, tokens: Sequence[Token], topic: OwnTopic) -> Line | str:
    """The sentence as a line of the corpus, or its fault."""
    words = [token.word for token in tokens]
    fault = checks.civility(words) or checks.stance(words, topic.stance)
    if fault := fault or checks.self_contained(words):
        return fault
    if _ONE_OCCASION.search(text.lower()) or any(
        t.tag == "VBD" and t.relation in ("root", "conj") for t in tokens
    ):
        return "reports a fact or an event"
    if len(words) < 4 or "?" in words or _LEANS_BACK.match(text):
        return "does not stand on its own"
    tone = lexicon_sentiment()(words)
    side = 1 if topic.stance > 0 else -1
    conditions = ("for" if side > 0 else "against", own_topic(topic.name))
    if not _REACTS.search(text) and not presupposed_by(words):
        # Tone misreads "we need less X", so it can only veto what has no negation or comparison.
        is_plain = NEGATIONS.union(("less", "fewer", "than", "without")).isdisjoint(words)
        if is_plain and tone * side < 0:
            return "may take the other side"
        return Line(text, 0, conditions, is_own=True)
    # "Good news for X" from an opponent is a complaint, so its words do not tell how it reacts.
    is_ambiguous = side < 0 and re.search(rf"\b(?:news|day|result) for {TOPIC}\b", text)
    sign = _feeling(words, tone)
    if is_ambiguous or not sign:
        return "is neither clearly glad nor clearly sorry"
    return Line(text, sign, conditions, is_own=True)


def _feeling(words: Sequence[str], tone: int) -> int:
    """The first word of feeling decides: "glad to see X in trouble" is glad."""
    for word in words:
        if word in NEGATIONS or word == "better":
            return 0
        if word in _FEELINGS:
            return _FEELINGS[word]
    return (tone > 0) - (tone < 0)


def open_reactions(comments: Iterable[str]) -> Iterator[Line]:
    """The civil, context-free and evaluative sentences of open comments.

    They name no topic, so they open an opinion that goes on to state the stance.
    """
    sentences = {s.lower() for comment in comments for s in sentences_of(comment)}
    for found in filter(None, map(_BARE_REACTION.fullmatch, sorted(sentences))):
        signs = _FEELINGS if found["object"] else _VERDICTS
        if (sign := signs.get(found["appraisal"])) and not _SLIPS.search(found[0]):
            is_mild = found["appraisal"] in _MILD and found[0].endswith(".")
            yield Line(
                found[0].capitalize(), sign, ("decisive",) if is_mild else ("strong",), "opening"
            )
