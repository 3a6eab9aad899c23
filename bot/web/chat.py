"""The web chat."""

import re

from sanic import Blueprint, HTTPResponse, json
from sanic.exceptions import BadRequest

from bot.chat.conversation import reply_to
from bot.web.typesetting import link_runs
from bot.web.visits import Visit, visiting

_CONVERSATION = re.compile(r"[0-9a-f]{32}")  # too long to guess, and no mention's sender

chat = Blueprint("chat", url_prefix="/a/<agenda>")


@chat.post("/chat")
@visiting
def say(visit: Visit) -> HTTPResponse:
    match visit.request.json:
        case {"conversation": str(name), "message": str(message)} if _CONVERSATION.fullmatch(name):
            turn = reply_to(visit.bot, f"web:{name}", message, visit.now)
            return json({"replies": [link_runs(text) for text in turn.texts]})
    raise BadRequest('Send JSON with a "message", and a "conversation" of 32 random hex digits.')
