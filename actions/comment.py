from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter
from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from bot.context import current_bot
from bot.posts import Brief, write_post

_BRIEF = TypeAdapter(Brief)


class ActionComment(Action):
    """Utters a comment on the article in the `brief` slot, or nothing if no wording passes."""

    def name(self) -> str:
        return "action_comment"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        post = write_post(current_bot(), _BRIEF.validate_python(tracker.get_slot("brief")))
        if post:
            dispatcher.utter_message(text=post.text, json_message=asdict(post))
        return []
