"""Settling a classifier's guess by what the message names and what was asked last.

Rasa's classifier and the embedded one both pass through here, so they seldom differ in the end.
"""

from bot.chat import details, wishes
from bot.chat.dialogue import Dialogue
from bot.chat.guide import FACETS
from bot.chat.message import LINK, Message

_ARTICLE_WORDS = 60  # no request is this long
_PARAGRAPH_WORDS = 9  # foreign ones
_HEADLINE_WORDS = 2  # foreign ones, in a statement on a topic
_DINING = ("find_restaurant", "dont_care", "ask_another", "ask_options", "ask_details")
_PLEASANTRIES = ("greet", "goodbye", "thank", "affirm", "deny")
_UNCLEAR = ("out_of_scope", "nlu_fallback")
_ON_A_TOPIC = ("ask_opinion", "ask_news", "ask_why", "share_article")

_MACHINE = (
    r"(?:chat ?|ro)?bot|ai|human|humans|person|machine|computer|program|automated|real|alive|llm"
    r"|chatgpt|gpt|artificial|script"
)
_IDENTITY = (
    r"(?:(?:are|r|arent) (?:you|u)|youre|you are|is this(?: account)?"
    r"|(?:talk|speak|chatt)ing (?:to|with))"
    rf"(?: (?:a|an|just|really|actually|even|not|some|kind of|actual|live))* (?:{_MACHINE})"
    r"|(?:who|whos|which \w+|what \w+)(?: is| really)? (?:runs?|running|operates?|owns?|made|built"
    r"|behind|controls?|funds?|pays(?: for)?|created|programmed|manages) "
    r"(?:you|u|this (?:bot|account|chat)|the (?:bot|account))"
)
_OPINION = r"think|thoughts|opinions?|views?|stance|feel about|take on|you like|support|reckon"
_CONVERSATIONAL = r"[?]|i|im|me|my|you|u|your|is|are|should|what|whats|why|how|any|anything|news"
_EATING = r"restaurants?|eat|food|cuisine|dinner|lunch|meal|hungry|places?|somewhere|something"


def asks_identity(message: Message) -> bool:
    return message.says(_IDENTITY)


def settle(dialogue: Dialogue) -> str:
    message, guess = dialogue.message, dialogue.intent
    if _is_shared_content(message, guess):
        return "share_article"
    if dialogue.guide.venues and (intent := _dining_intent(dialogue)):
        return intent
    if message.topics and guess in _ON_A_TOPIC:
        return guess
    if message.value("topic"):
        return "ask_opinion"
    if asks_identity(message):
        return "ask_identity"
    if message.foreign and len(message.foreign) == sum(map(str.isalnum, message.tokens)):
        return "nlu_fallback"  # a likeness of spelling is no reason to say "You're welcome"
    if guess == "ask_another" and dialogue.topic and not _was_dining(dialogue):
        return "ask_news" if dialogue.memory.stories else "ask_why"
    if guess in _DINING and not dialogue.guide.venues:
        return _without_venues(dialogue)
    return guess


def _is_shared_content(message: Message, guess: str) -> bool:
    if LINK.search(message.text) or len(message.text.split()) > _ARTICLE_WORDS:
        return True
    if guess == "find_restaurant" and message.says(_EATING):
        return False
    if len(message.foreign) >= _PARAGRAPH_WORDS:
        return True
    is_headline = len(message.foreign) >= _HEADLINE_WORDS and not message.says(_CONVERSATIONAL)
    return bool(message.topics) and is_headline


def _dining_intent(dialogue: Dialogue) -> str | None:
    message, guess = dialogue.message, dialogue.intent
    if message.value("topic") or (message.topics and message.says(_OPINION)):
        is_search = guess == "find_restaurant" and message.says(_EATING)
        return guess if is_search and not message.says(_OPINION) else None
    if message.value("venue") and guess not in ("ask_another", "ask_why"):
        return "ask_details"
    if wishes.has_wishes(message):
        if guess in ("ask_another", "ask_options"):
            return guess
        if message.says(_OPINION) and guess == "ask_opinion":
            return None
        is_elsewhere = guess in (*_UNCLEAR, *_ON_A_TOPIC) and message.foreign
        return None if is_elsewhere and not message.says(_EATING) else "find_restaurant"
    if details.points_to_one(message) and dialogue.memory.shown and not message.says("not"):
        return "ask_details"
    if guess == "ask_details" and not dialogue.venue and dialogue.wishes.firm:
        return "find_restaurant"  # they have passed over a question, and want a venue now
    if dialogue.pending in FACETS and (guess == "deny" or wishes.is_indifferent(message)):
        return "dont_care"
    if dialogue.pending in FACETS and guess == "affirm":
        return "ask_options"
    if dialogue.pending == "contact" and guess == "affirm":
        return "ask_details"
    if guess in (*_PLEASANTRIES, "find_restaurant", "nlu_fallback") and details.asked_for(message):
        is_request = guess not in ("thank", "goodbye") or not message.says("for the|for your")
        return "ask_details" if is_request and dialogue.venue else None
    return None


def _was_dining(dialogue: Dialogue) -> bool:
    return dialogue.venue is not None and dialogue.memory.subject.brief is None


def _without_venues(dialogue: Dialogue) -> str:
    if dialogue.intent == "find_restaurant" and dialogue.message.says(_EATING):
        return "out_of_scope"
    if dialogue.message.foreign:
        return "ask_opinion"  # "what about trams?"
    return {"ask_details": "ask_why", "dont_care": "deny"}.get(dialogue.intent, "ask_help")
