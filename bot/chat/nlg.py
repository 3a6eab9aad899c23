"""Rasa's NLG endpoint, so that an assistant's own responses can come from the generators."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, TypeAdapter, ValidationError

from agendas.content import Article, News, Outcome
from bot import models
from bot.chat.conversation import package_of
from bot.chat.knowledge import knowledge_of
from bot.chat.message import MAX_MESSAGE_CHARACTERS, Message
from bot.chat.opinions import SILENCES
from bot.context import Bot
from bot.errors import BotError
from bot.posts import OPINION_LENGTHS, Brief, write_opinion
from generation.venues.files import venue_from_mr

Responses = Mapping[str, list[dict[str, Any]]]  # as under `responses:` in a domain

_RESPONSES = TypeAdapter(dict[str, list[dict[str, Any]]])
_REMEMBERED = 12


class _Tracker(BaseModel):
    slots: dict[str, Any] = {}
    latest_message: dict[str, Any] = {}
    events: list[dict[str, Any]] = []


class _Request(BaseModel):
    response: str
    id: str | None = None  # of the variation that Rasa has chosen
    arguments: dict[str, Any] = {}
    tracker: _Tracker = _Tracker()
    channel: dict[str, Any] = {}

    @property
    def values(self) -> dict[str, Any]:
        return self.tracker.slots | self.arguments

    @property
    def said_before(self) -> tuple[str, ...]:
        said = [
            str(e.get("text")) for e in reversed(self.tracker.events) if e.get("event") == "bot"
        ]
        return tuple(said[:_REMEMBERED])


def generate(bot: Bot, body: object, responses: Responses | None = None) -> dict[str, Any]:
    """Rasa sends every response here, so those that are not Kibitz's come from `responses`."""
    try:
        request = _Request.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "body"
        raise BotError(f"That is not a Rasa NLG request. {place}: {fault['msg']}.") from None
    if request.response == "utter_opinion":
        return {"text": _opinion(bot, request)}
    if request.response == "utter_venue":
        return {"text": _description(bot, request)}
    return _from_domain(bot, request, responses or {})


def read_responses(domain: Path) -> Responses:
    try:
        document = yaml.safe_load(domain.read_bytes())
        return _RESPONSES.validate_python(document["responses"])
    except OSError as error:
        raise BotError(f"{domain}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise BotError(f"{domain} is not YAML: {error}") from None
    except (KeyError, TypeError, ValidationError):
        raise BotError(f"{domain} has no `responses:` as a Rasa domain lists them.") from None


def _read(bot: Bot, request: _Request, name: str = "") -> Message:
    """The argument or slot of that name, or else what the user last said."""
    text = request.values.get(name) or request.tracker.latest_message.get("text") or ""
    return knowledge_of(bot.agenda, package_of(bot)).vocabulary.read(
        str(text)[:MAX_MESSAGE_CHARACTERS]
    )


def _opinion(bot: Bot, request: _Request) -> str:
    from agendas.reading.silence import mentions_harm

    topics = _read(bot, request, "topic").topics
    if not topics:
        return "I have no view on that."
    if mentions_harm(_read(bot, request).masked):  # the user's words, even if a slot has the topic
        return SILENCES[Outcome.SENSITIVE]
    news = request.values.get("news") or News.UNSURE
    if news not in tuple(News):
        raise BotError("`news` must be good, bad or unsure.")
    brief = Brief(Article("", ""), topics[0], News(news), recent_opinions=request.said_before)
    rng = bot.random_for(topics[0], request.said_before)
    opinion = write_opinion(bot, brief, rng, OPINION_LENGTHS[0])
    return opinion.text if opinion else "I can't find the words for that just now."


def _description(bot: Bot, request: _Request) -> str:
    if mr := request.values.get("mr"):
        venue, _ = venue_from_mr(str(mr))
    elif name := _read(bot, request, "venue").value("venue"):
        venue = knowledge_of(bot.agenda, package_of(bot)).guide.branch(name, None)
    else:
        return "I don't know that place."
    if venue.closed:
        return f"{venue.display_name} has closed."
    rng = bot.random_for(venue.name, request.said_before)
    return models.describer().describe(venue, rng, avoid=request.said_before).text


def _from_domain(bot: Bot, request: _Request, responses: Responses) -> dict[str, Any]:
    """In Rasa's order: a variation for this channel, and one whose condition holds, come first."""
    slots, channel = request.tracker.slots, request.channel.get("name")
    suitable = [
        variation
        for variation in responses.get(request.response, ())
        if variation.get("channel") in (None, channel)
        and request.id in (None, variation.get("id"))
        and all(slots.get(c.get("name")) == c.get("value") for c in variation.get("condition", ()))
    ]
    if not suitable:
        raise BotError(
            f"There is no response {request.response[:80]!r}. Kibitz writes utter_opinion and "
            "utter_venue; for others, give `kibitz rasa nlg` your domain with --domain."
        )
    bot.random_for(request.response, request.said_before).shuffle(suitable)
    chosen = max(suitable, key=lambda variation: ("channel" in variation, "condition" in variation))
    return {
        key: _filled(part, request.values) for key, part in chosen.items() if key != "condition"
    }


def _filled(part: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(part, str):
        filled = re.sub(r"\{([^\s{}]+)\}", lambda slot: str(values.get(slot[1], slot[0])), part)
        return filled.replace("{{", "{").replace("}}", "}") if "{{" in part else filled
    if isinstance(part, dict):
        return {key: _filled(inner, values) for key, inner in part.items()}
    return [_filled(inner, values) for inner in part] if isinstance(part, list) else part
