"""Finding a restaurant, and telling of it."""

from actions.turn import ChatAction
from bot.chat import details, dining
from bot.chat.dialogue import Dialogue


class ValidateRestaurantForm(ChatAction):
    """Fills the form's slots, and requests the next one only while the matches are many."""

    def name(self) -> str:
        return "validate_restaurant_form"

    def answer(self, dialogue: Dialogue) -> None:
        dining.search(dialogue)


class ActionOfferAnother(ChatAction):
    def name(self) -> str:
        return "action_offer_another"

    def answer(self, dialogue: Dialogue) -> None:
        dining.offer_another(dialogue)


class ActionListOptions(ChatAction):
    def name(self) -> str:
        return "action_list_options"

    def answer(self, dialogue: Dialogue) -> None:
        dining.list_options(dialogue)


class ActionGiveDetails(ChatAction):
    def name(self) -> str:
        return "action_give_details"

    def answer(self, dialogue: Dialogue) -> None:
        details.give_details(dialogue)


class ActionStartOver(ChatAction):
    def name(self) -> str:
        return "action_start_over"

    def answer(self, dialogue: Dialogue) -> None:
        dining.start_over(dialogue)
