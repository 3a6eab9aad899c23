"""Opinions, and questions about the last answer."""

from actions.turn import ChatAction
from bot.chat import followups, opinions
from bot.chat.dialogue import Dialogue


class ActionGiveOpinion(ChatAction):
    def name(self) -> str:
        return "action_give_opinion"

    def answer(self, dialogue: Dialogue) -> None:
        opinions.give_opinion(dialogue)


class ActionCommentOnShared(ChatAction):
    is_slow = True

    def name(self) -> str:
        return "action_comment_on_shared"

    def answer(self, dialogue: Dialogue) -> None:
        opinions.comment_on_shared(dialogue)


class ActionGiveNews(ChatAction):
    def name(self) -> str:
        return "action_give_news"

    def answer(self, dialogue: Dialogue) -> None:
        opinions.give_news(dialogue)


class ActionExplain(ChatAction):
    def name(self) -> str:
        return "action_explain"

    def answer(self, dialogue: Dialogue) -> None:
        followups.explain(dialogue)


class ActionReword(ChatAction):
    def name(self) -> str:
        return "action_reword"

    def answer(self, dialogue: Dialogue) -> None:
        followups.reword(dialogue)


class ActionShorten(ChatAction):
    def name(self) -> str:
        return "action_shorten"

    def answer(self, dialogue: Dialogue) -> None:
        followups.shorten(dialogue)
