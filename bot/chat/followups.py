"""Questions about the last answer: why, in other words, shorter."""

from agendas.content import Outcome
from bot.chat import details, opinions
from bot.chat.dialogue import Dialogue
from bot.posts import OPINION_LENGTHS

_SHARES = (0.75, 1.0)  # of the last wording's length, tried in turn for a shorter one


def explain(dialogue: Dialogue) -> None:
    """Each "why?" gets the next reason: the evidence, then the operator's points."""
    message, brief = dialogue.message, dialogue.memory.subject.brief
    if message.topics and opinions.speaks_of_harm(dialogue):
        opinions.stay_silent(dialogue, Outcome.SENSITIVE)
        return
    if message.topics and (brief is None or brief.topic != message.topics[0]):
        opinions.turn_to_topic(dialogue, message.topics[0])
    elif message.foreign and not message.topics and message.says("support|against|like|hate|for"):
        opinions.give_opinion(dialogue)
        return
    subject = dialogue.memory.subject
    dialogue.memory.about_strangers_content = subject.from_stranger or len(message.foreign) > 1
    if subject.reasons:
        dialogue.say(subject.reasons.pop(0))
    elif subject.wording or subject.brief:
        dialogue.say("Those are all the reasons I have.")
    else:
        dialogue.say("I have nothing to explain yet. Ask me something first.")


def reword(dialogue: Dialogue) -> None:
    if _has_wording(dialogue):
        lengths = (None, *OPINION_LENGTHS[1:])
        _say_again(dialogue, lengths, "I have no other way to put it.")


def shorten(dialogue: Dialogue) -> None:
    if _has_wording(dialogue):
        length = len(dialogue.memory.subject.wording) - 1
        lengths = tuple(int(share * length) for share in _SHARES)
        _say_again(dialogue, lengths, "That is as short as I can make it.")


def _has_wording(dialogue: Dialogue) -> bool:
    subject = dialogue.memory.subject
    dialogue.memory.about_strangers_content = subject.from_stranger
    if subject.wording and (subject.brief or dialogue.venue):
        return True
    dialogue.say("I can only reword an opinion or a description, and my last answer was neither.")
    return False


def _say_again(dialogue: Dialogue, lengths: tuple[int | None, ...], excuse: str) -> None:
    subject, venue = dialogue.memory.subject, dialogue.venue
    label = "As an alternative: " if subject.is_alternative else ""
    for max_length in lengths:
        if subject.brief:
            text = opinions.opinion_on(dialogue, subject.brief, max_length or OPINION_LENGTHS[0])
        else:
            assert venue
            text = details.description_of(dialogue, venue, max_length)
        if not text or text == subject.wording or len(text) > (max_length or len(text)):
            continue
        if dialogue.has_room_for(label + text):
            dialogue.say(label + text)
            dialogue.turn_to(subject.model_copy(update={"wording": text}))
            dialogue.memory.asked = dialogue.pending
            return
    dialogue.say(excuse)
