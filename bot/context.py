"""One agenda at work: the thing that the scheduler, the commands and the actions share."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agendas.loading import load_agenda
from agendas.schema import Agenda
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.runner import ActionRunner
    from bot.store.database import Database


@dataclass(frozen=True)
class Bot:
    agenda: Agenda
    runner: "ActionRunner | None" = None  # absent under Rasa's action server, which runs its own
    database: "Database | None" = None  # absent for commands that store nothing
    seed: int | None = None
    grammar: str | None = None

    @property
    def db(self) -> "Database":
        assert self.database, "this bot was opened without a store"
        return self.database

    def random_for(self, *occasion: object) -> random.Random:
        """Under a seed, wording depends on its occasion alone, not on what was written before."""
        return random.Random(None if self.seed is None else repr((self.seed, *occasion)))


_current: ContextVar[Bot] = ContextVar("bot")


@contextmanager
def acting_as(bot: Bot) -> Iterator[None]:
    token = _current.set(bot)
    try:
        yield
    finally:
        _current.reset(token)


def current_bot() -> Bot:
    """The bot that an action speaks for. No slot can choose it, since chat users can set slots."""
    return _current.get(None) or _bot_from_environment()


@cache
def _bot_from_environment() -> Bot:
    from bot.store.database import Database

    if not (path := os.environ.get("KIBITZ_AGENDA")):
        raise BotError("The action server has no agenda. Set KIBITZ_AGENDA to its YAML file.")
    return Bot(load_agenda(Path(path)), database=Database.open())
