"""An article, and what reading it yields."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal


class News(StrEnum):
    """What an article means for a topic, whatever its tone."""

    GOOD = "good"
    BAD = "bad"
    UNSURE = "unsure"


# What kind of news a story is for a topic. docs/reading.md groups them.
EVENTS = tuple(
    """result title preview injury signing departure talks penalty remarks call warning forecast
    earnings figures prices study poll funding cuts jobs expansion closure launch deal plan decision
    curb rollback ruling lawsuit inquiry protest dispute delay fault award nomination milestone
    breakthrough gathering election feature other""".split()  # noqa: SIM905
)
COMMENT = "comment"  # words and not deeds, of no one clear kind
# The part that a topic plays in a story. docs/reading.md describes them.
ROLES = (
    *("speaking", "acting", "challenged", "backed", "pending", "debated", "setting", "other"),
    *("mocked", "anecdotal"),
)

# `serious` is a weighty subject, and with `harm` the news is that people are hurt or at risk.
Gravity = Literal["ordinary", "serious", "harm"]
_SURE = 0.85  # a confidence


class Outcome(StrEnum):
    DRAFTED = "drafted"
    OFF_TOPIC = "off_topic"
    SENSITIVE = "sensitive"
    BLOCKED = "blocked"
    NOT_ENGLISH = "not_english"
    DUPLICATE = "duplicate"
    TOO_OLD = "too_old"
    NO_WORDING = "no_wording"


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    url: str = ""


@dataclass(frozen=True)
class ContentElement:
    """An agenda topic that an article is about, and what the article means for it."""

    topic: str
    news: News
    confidence: float
    words: tuple[str, ...] = ()  # those that matched, as the article has them
    evidence: str = ""  # the sentence that decided it
    event: str = ""  # one of EVENTS or COMMENT, where that is clear
    gravity: Gravity = "ordinary"
    role: str = ""  # one of ROLES, where the headline alone shows it too

    @property
    def is_tentative(self) -> bool:
        """Good or bad, but only probably: to be worded with care, and reviewed."""
        return self.news is not News.UNSURE and self.confidence < _SURE


@dataclass(frozen=True)
class Silence:
    """Why an article gets no comment."""

    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class Reading:
    """The paper's a ⊗ c(d): the content elements that an article shares with an agenda."""

    matches: tuple[ContentElement, ...] = ()  # the one to comment on comes first
    silence: Silence | None = None  # always set when nothing matches
    hardship: bool = False  # job losses and the like, which are not to be cheered unreviewed
    topic_words: dict[str, float] = field(default_factory=dict)  # lemma weights, for Equation 5
    quotation: str = ""  # the article's exact words, for a post on the first match

    @property
    def hurts_people(self) -> bool:
        return self.hardship or self.matches[0].gravity == "harm"
