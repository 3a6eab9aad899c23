"""Greetings, help, thanks, and who is talking."""

from actions.turn import ChatAction
from bot.chat import smalltalk
from bot.chat.dialogue import Dialogue


class ActionIdentify(ChatAction):
    def name(self) -> str:
        return "action_identify"

    def answer(self, dialogue: Dialogue) -> None:
        smalltalk.identify(dialogue)


class ActionGreet(ChatAction):
    def name(self) -> str:
        return "action_greet"

    def answer(self, dialogue: Dialogue) -> None:
        smalltalk.greet(dialogue)


class ActionHelp(ChatAction):
    def name(self) -> str:
        return "action_help"

    def answer(self, dialogue: Dialogue) -> None:
        smalltalk.give_help(dialogue)


class ActionAcknowledge(ChatAction):
    def name(self) -> str:
        return "action_acknowledge"

    def answer(self, dialogue: Dialogue) -> None:
        smalltalk.acknowledge(dialogue)


class ActionSayGoodbye(ChatAction):
    def name(self) -> str:
        return "action_say_goodbye"

    def answer(self, dialogue: Dialogue) -> None:
        smalltalk.say_goodbye(dialogue)


class ActionDecline(ChatAction):
    def name(self) -> str:
        return "action_decline"

    def answer(self, dialogue: Dialogue) -> None:
        smalltalk.decline(dialogue)
