from typing import Any

from pydantic import TypeAdapter
from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from bot.context import current_bot
from bot.venue_posts import VenueBrief, write_venue_post

_BRIEF = TypeAdapter(VenueBrief)


class ActionPostVenue(Action):
    """Utters a post that describes the venue in the `venue_brief` slot."""

    def name(self) -> str:
        return "action_post_venue"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        brief = _BRIEF.validate_python(tracker.get_slot("venue_brief"))
        if post := write_venue_post(current_bot(), brief):
            dispatcher.utter_message(text=post.text, json_message=vars(post))
        return []
