"""What a voice is asked to say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class OpinionRequest:
    topic: str  # as it is said in the middle of a sentence
    kind: Literal["cause", "team", "organisation", "product", "person"]
    plural: bool
    stance: int  # toward the topic: -2, -1, 1 or 2
    sentiment: int  # toward the news, from the xor; 0 states the stance alone
    story: str = ""  # the article's headline and text; empty in a chat about the topic
    topic_words: Mapping[str, float] = field(default_factory=dict)  # lemma weights (Equation 5)
    max_length: int = 280  # in characters
    recent: Sequence[str] = ()  # opinions not to repeat, newest first
    event: str = ""  # what kind of news the story is, by its name in occasions.toml
    role: str = ""  # the part that the topic plays in it, likewise
    gravity: Literal["ordinary", "serious", "harm"] = "ordinary"  # of the story
    is_tentative: bool = False  # the reading behind `sentiment` is only likely
    may_be_bad: bool = False  # for the topic, though the reading is unsure
    # What the reader made of the story and the topic, by name, for the critic.
    impression: Mapping[str, "NDArray[Any]"] = field(default_factory=dict)
