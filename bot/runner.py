"""Running a custom action by its name through rasa-sdk's executor, as a Rasa server does."""

import asyncio
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bot.context import Bot, acting_as

if TYPE_CHECKING:
    from rasa_sdk.executor import ActionExecutor, ActionExecutorRunResult


class ActionRunner:
    def __init__(self, package: str) -> None:
        self.package = package

    @cached_property
    def executor(self) -> "ActionExecutor":
        """Built on first use, so that a run with nothing new does not import the SDK."""
        from rasa_sdk.executor import ActionExecutor

        executor = ActionExecutor()
        executor.register_package(self.package)
        return executor


def run_action(
    bot: Bot, name: str, slots: Mapping[str, Any], **tracker: Any
) -> "ActionExecutorRunResult":
    """`tracker` takes further fields of Rasa's tracker state, such as `latest_message`."""
    assert bot.runner, "this bot was opened without its actions"
    state = {"sender_id": "scheduler", "slots": dict(slots), **tracker}
    call = {"next_action": name, "tracker": state, "domain": {}}
    with acting_as(bot):
        result = asyncio.run(bot.runner.executor.run(call))
    assert result, "the executor returns nothing only when no action is named"
    return result
