"""Where a command gets its bot. This is the one place that names the `actions` package."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.context import Bot
    from bot.runner import ActionRunner


@cache
def action_runner() -> "ActionRunner":
    from bot.allocator import share_one_heap
    from bot.runner import ActionRunner

    share_one_heap()  # before any model is loaded
    return ActionRunner("actions")


def open_bot(agenda: Path, seed: int | None = None) -> "Bot":
    from agendas.loading import load_agenda
    from bot.context import Bot
    from bot.store.database import Database

    return Bot(load_agenda(agenda), action_runner(), Database.open(), seed)
