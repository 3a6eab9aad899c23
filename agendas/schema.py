"""An agenda: the topics that an operator cares about, and their side on each."""

from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from agendas.channels import ChannelSettings
from agendas.timing import Pace, Picks
from agendas.values import (
    Duration,
    LocalPath,
    Secret,
    Section,
    Text,
    Texts,
    WebAddress,
    Words,
    any_case,
    comma_separated,
    one_or_many,
)

Kind = Literal["cause", "team", "organisation", "product", "person"]
Weight = Annotated[float, Field(gt=0, le=100)]


class Stance(StrEnum):
    STRONGLY_FOR = "strongly for"
    FOR = "for"
    AGAINST = "against"
    STRONGLY_AGAINST = "strongly against"

    @property
    def sentiment(self) -> int:
        """Toward the topic itself, from -2 to 2."""
        return (2 if self.startswith("strongly") else 1) * (1 if self.endswith("for") else -1)


def _weighted_words(value: Any) -> Any:
    """Take a list of words, a list with `word: weight` items among them, or a mapping."""
    value = comma_separated(value)
    if not isinstance(value, list | tuple):
        return value
    weights: dict[Any, Any] = {}
    for item in value:
        if isinstance(item, list):
            raise ValueError("a keyword is a list. Remove the inner brackets")
        weights |= item if isinstance(item, dict) else {item: 1}
    return weights


class Topic(Section):
    name: Annotated[Text, Field(max_length=80)]
    """As it is said in the middle of a sentence: cycling, the oil industry, Arsenal."""
    stance: Annotated[Stance, BeforeValidator(any_case)]
    """Your side on it."""
    keywords: Annotated[
        dict[Text, Weight],
        BeforeValidator(
            _weighted_words,
            json_schema_input_type=list[str | dict[str, Weight]] | dict[str, Weight] | str,
        ),
    ] = Field(default_factory=dict)
    """Words and phrases that signal the topic, each optionally with a weight (1 by default)."""
    exclude: Words = ()
    """Words and phrases that show an article to be about something else."""
    points: Texts = ()
    """Your own reasons, used verbatim in posts."""
    kind: Annotated[Kind | None, BeforeValidator(any_case)] = None
    """Decides the wording; inferred if absent."""
    plural: bool | None = None
    """Whether the name takes "are"; inferred if absent."""


class Agenda(Section):
    name: Annotated[Text, Field(max_length=100)]
    """The bot's name. Its history is stored under it."""
    operator: Text | None = None
    """Who runs the bot, named whenever someone asks."""
    feeds: Annotated[tuple[WebAddress, ...], BeforeValidator(one_or_many)] = ()
    """The feeds or sites to read."""
    topics: tuple[Topic, ...] = Field((), max_length=200)
    """What to comment on."""
    blocked: Words = ()
    """Articles with these words are left alone."""
    voice: LocalPath | None = None
    """A grammar from `kibitz train voice`; the bundled one by default."""
    every: Duration = timedelta(minutes=30)
    """How often to poll the feeds."""
    publish: Annotated[Literal["review", "auto"], BeforeValidator(any_case)] = "review"
    """Whether every draft waits for your approval."""
    pace: Pace = Pace()
    """How often to post."""
    notify: Secret | None = None
    """A webhook that is told when drafts are waiting, as ${VARIABLE}."""
    channels: tuple[ChannelSettings, ...] = ()
    """Where posts go."""
    restaurants: LocalPath | None = None
    """A venue file, relative to the agenda."""
    picks: Picks | None = None
    """A scheduled restaurant post."""

    @property
    def key(self) -> str:
        """What its history is stored under."""
        return self.name.casefold()

    def topic(self, name: str) -> Topic | None:
        return next((t for t in self.topics if t.name.casefold() == name.casefold()), None)

    @field_validator("every")
    @classmethod
    def _polite_to_feeds(cls, every: timedelta) -> timedelta:
        if every < timedelta(minutes=1):
            raise ValueError("that would poll other people's servers too often. Give 1m or more")
        return every

    @field_validator("channels", mode="before")
    @classmethod
    def _types_in_any_case(cls, channels: Any) -> Any:
        if not isinstance(channels, list):
            return channels
        return [
            c | {"type": any_case(c["type"])} if isinstance(c, dict) and "type" in c else c
            for c in channels
        ]

    @field_validator("topics")
    @classmethod
    def _one_side_per_topic(cls, topics: tuple[Topic, ...]) -> tuple[Topic, ...]:
        names = [topic.name.casefold() for topic in topics]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"'{repeated}' is listed twice. Merge the two entries")
        return topics

    @model_validator(mode="after")
    def _has_something_to_say(self) -> Self:
        if not self.topics and not self.restaurants:
            raise ValueError("there is nothing to talk about. Add `topics` or `restaurants`")
        if self.picks and not self.restaurants:
            raise ValueError("`picks` has no venues to pick from. Add `restaurants`")
        return self
