"""What every chat action does around its answer."""

import asyncio
import logging
from abc import ABC, abstractmethod
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActionExecutionRejected, ActiveLoop, FollowupAction, SlotSet
from rasa_sdk.executor import CollectingDispatcher

from bot.chat import intents, smalltalk
from bot.chat.assistant import rules
from bot.chat.dialogue import SHOWN_SLOTS, Dialogue
from bot.chat.knowledge import knowledge_of
from bot.chat.message import FAILED, MAX_MESSAGE_CHARACTERS, SLOTS_WANTED, TOO_LONG
from bot.context import current_bot

log = logging.getLogger(__name__)

_PACKAGE = __name__.partition(".")[0]

Events = list[dict[str, Any]]


class ChatAction(Action, ABC):
    is_slow = False  # then it runs in a thread, so that other senders need not wait for it

    @abstractmethod
    def answer(self, dialogue: Dialogue) -> None: ...

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> Events:
        try:
            if self.is_slow:
                texts, events = await asyncio.to_thread(self._take_turn, tracker)
            else:
                texts, events = self._take_turn(tracker)
        except Exception:  # Rasa would answer with silence
            log.exception("%s failed", self.name())
            texts, events = [FAILED], []
        for text in texts:
            dispatcher.utter_message(text=text)
        slots = {event["name"]: event["value"] for event in events if event["event"] == "slot"}
        if texts and (tracker.latest_message.get("metadata") or {}).get(SLOTS_WANTED):
            held = tracker.slots | slots
            dispatcher.utter_message(json_message={name: held.get(name) for name in SHOWN_SLOTS})
        # Unless a slot is requested anew, this closes the form.
        return events if "requested_slot" in slots else [SlotSet("requested_slot", None), *events]

    def _take_turn(self, tracker: Tracker) -> tuple[list[str], Events]:
        text = _text_of(tracker)
        if len(text) > MAX_MESSAGE_CHARACTERS:
            return [TOO_LONG], []
        bot = current_bot()
        known = knowledge_of(bot.agenda, _PACKAGE)
        message = known.vocabulary.read(text)
        guess = (tracker.latest_message.get("intent") or {}).get("name") or "nlu_fallback"
        dialogue = Dialogue(bot, known.guide, message, guess, tracker.slots)
        intent = intents.settle(dialogue)
        # An intent that the operator has added has no entry: their own rules decide.
        action = rules(_PACKAGE).get(intent)
        this = self.name().removeprefix("validate_")
        if action and action != this:
            return [], [FollowupAction(action)]
        if action is None and tracker.get_slot("requested_slot") and this.endswith("_form"):
            return [], [ActiveLoop(None), ActionExecutionRejected(this)]
        if intent != "ask_identity" and intents.asks_identity(message):
            smalltalk.identify(dialogue)
        self.answer(dialogue)
        slots = dialogue.slots() | {"requested_slot": dialogue.requested_slot}
        return dialogue.texts(), [SlotSet(name, value) for name, value in slots.items()]


def _text_of(tracker: Tracker) -> str:
    """An intent triggered through Rasa's API has entities in place of words."""
    text = tracker.latest_message.get("text") or ""
    if text.startswith("EXTERNAL: "):
        return " ".join(str(entity["value"]) for entity in tracker.latest_message["entities"])
    return text
