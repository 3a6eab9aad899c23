"""A request about one agenda, and the thread that answers it."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import wraps
from typing import Any
from urllib.parse import quote, unquote, urlencode

from sanic import HTTPResponse, Request, html
from sanic.exceptions import BadRequest, NotFound

from bot.context import Bot
from bot.delivery.overview import overview
from bot.review import MAX_ID
from bot.web.listings import waiting_by_agenda
from bot.web.rendering import render
from bot.web.typesetting import fingerprint

Handler = Callable[..., Awaitable[HTTPResponse]]


def homes(bots: Sequence[Bot]) -> dict[str, Bot]:
    """Each agenda by the path of its queue, such as /a/riverside-voice."""
    slugs = ["-".join(re.findall(r"\w+", bot.agenda.key)) for bot in bots]
    uses, found = Counter(slugs), {}
    for slug, bot in zip(slugs, bots, strict=True):
        ending = "" if slug and uses[slug] == 1 else f"-{fingerprint(bot.agenda.key)[:6]}"
        found[f"/a/{quote(slug)}{ending}"] = bot
    return found


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) <= MAX_ID):
        raise BadRequest("That address has a number in it that Kibitz cannot read.")
    return int(text)


@dataclass(frozen=True)
class Visit:
    request: Request
    homes: dict[str, Bot]
    home: str
    now: datetime

    @property
    def bot(self) -> Bot:
        return self.homes[self.home]

    @property
    def is_scripted(self) -> bool:
        """The page's script asked, and wants a piece of the page back."""
        return wants_json(self.request)

    def argument(self, name: str) -> str:
        return str(self.request.args.get(name, "")).replace("\0", "").strip()

    def cursor(self) -> int | None:
        return whole_number(text) if (text := self.argument("from")) else None

    def field(self, name: str) -> str | None:
        return form_field(self.request, name)

    def link(self, path: str = "", **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value})
        return f"{self.home}{path}{'?' if given else ''}{given}"

    def fragment(self, template: str, **values: Any) -> str:
        return render(template, visit=self, agenda=self.bot.agenda, now=self.now, **values)

    def page(self, template: str, status: int = 200, **values: Any) -> HTTPResponse:
        frame = {
            "waiting": waiting_by_agenda(list(self.homes.values())),
            "outbox": overview(self.bot, self.now),
            "mistake": self.request.app.ctx.roster.mistakes.get(self.bot.agenda.key),
            "needs_login": self.request.app.ctx.access.needs_login,
        }
        return html(self.fragment(template, **frame, **values), status)


def form_field(request: Request, name: str) -> str | None:
    """None if the form has no such field, which is not the same as an empty one."""
    form = request.get_form(keep_blank_values=True)
    value = form.get(name) if form else None
    return None if value is None else str(value).replace("\r\n", "\n").replace("\0", "").strip()


def wants_json(request: Request) -> bool:
    return str(request.headers.get("accept", "")).startswith("application/json")


def visiting(view: Callable[..., HTTPResponse]) -> Handler:
    """The store and the models block, so a view runs in a thread."""

    @wraps(view)
    async def handler(request: Request, agenda: str, **parts: str) -> HTTPResponse:
        def answer() -> HTTPResponse:
            known = homes(request.app.ctx.roster.bots())
            if (home := f"/a/{quote(unquote(agenda))}") not in known:
                raise NotFound("No agenda of that name is running here. It may have been renamed.")
            return view(Visit(request, known, home, datetime.now(UTC)), **parts)

        return await asyncio.to_thread(answer)

    return handler
