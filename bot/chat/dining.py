"""Finding a restaurant over several turns."""

from copy import deepcopy

from bot.chat import details, phrasing, wishes
from bot.chat.dialogue import Dialogue, Subject
from bot.chat.guide import ANY, FACETS, Mask, Wishes, key_of
from generation.venues.venue import Venue

_FEW = 4  # with no more matches than this, one is offered without a question first
_LISTED = 5
_REMEMBERED_OFFERS = 100
_QUESTIONS = {  # in the order of asking
    "food": "What kind of food would you like",
    "area": "Which part of town suits you",
    "price": "What price range do you have in mind",
}
_OPTIONS = {
    "food": "cuisines?|(?:kinds?|types?|sorts?) of food|foods",
    "area": "areas|parts of town|neighbou?rhoods|locations",
    "price": "prices|price ranges?",
}


def search(dialogue: Dialogue) -> None:
    """Note what the message asks for, then offer a venue or ask one question."""
    has_changed = _note_wishes(dialogue)
    matches = dialogue.guide.matching(dialogue.wishes)
    count = int(matches.sum())
    facet = _open_question(dialogue, matches)
    _admit_unknown_place(dialogue)
    if facet and count > _FEW and _should_ask_first(dialogue):
        places = phrasing.wished_places(dialogue, count)
        dialogue.say(f"I know {count:,} {places}.", optional=True)
        dialogue.turn_to(Subject(reasons=["It helps me to narrow down my list."]))
        _ask(dialogue, facet, matches)
        dialogue.requested_slot = facet
    elif not count:
        _offer_nearest(dialogue)
    elif (
        dialogue.venue and not has_changed and dialogue.guide.meets(dialogue.venue, dialogue.wishes)
    ):
        _stand_by(dialogue, dialogue.venue)
    else:
        venue = dialogue.guide.best(matches, 1)[0]
        places = phrasing.wished_places(dialogue, count)
        lead = f"I know one {places}." if count == 1 else f"I know {count:,} {places}. Here is one."
        dialogue.say(lead, optional=True)
        _offer(dialogue, venue, facet if dialogue.pending not in FACETS else None)


def offer_another(dialogue: Dialogue) -> None:
    rejected = dialogue.memory.venue
    _note_wishes(dialogue)
    if rejected is None:
        search(dialogue)
        return
    seen = [*dialogue.memory.shown, rejected]
    guide = dialogue.guide
    if found := guide.best(guide.matching(dialogue.wishes, besides=seen), 1):
        _offer(dialogue, found[0])
    else:
        _offer_nearest(dialogue, seen)


def list_options(dialogue: Dialogue) -> None:
    _note_wishes(dialogue)
    guide = dialogue.guide
    facet = next((f for f, words in _OPTIONS.items() if dialogue.message.says(words)), None)
    if dialogue.intent == "affirm" or not (facet or dialogue.wishes.firm):
        facet = dialogue.pending if dialogue.pending in _OPTIONS else "food"
    others = {name: value for name, value in dialogue.wishes.wanted.items() if name != facet}
    matches = guide.matching(Wishes(others, dialogue.wishes.avoided))
    if not matches.any():
        _offer_nearest(dialogue)
        return
    dialogue.turn_to(Subject(reasons=["That is what my list says."]))
    if facet and (values := guide.choices(facet, matches, 3 * _LISTED + 1)):
        more = " There are more besides." if len(values) > 3 * _LISTED else ""
        choices = phrasing.choice_words(facet, values[: 3 * _LISTED], "or")
        dialogue.say(f"You could have {choices}.{more}")
        dialogue.say("Which would you like?", optional=True)
        dialogue.memory.asked = facet
        return
    count, venues = int(matches.sum()), guide.best(matches, _LISTED)
    names = phrasing.listing([venue.display_name for venue in venues])
    places = phrasing.wished_places(dialogue, count)
    dialogue.say(f"I know {count:,} {places}{', among them' if count > _LISTED else ':'} {names}.")
    dialogue.memory.shown = [key_of(venue) for venue in venues]
    dialogue.memory.venue = dialogue.memory.shown[0]
    if count > 1:
        dialogue.say("Which shall I tell you about?", optional=True)


def start_over(dialogue: Dialogue) -> None:
    dialogue.wishes, dialogue.topic = Wishes(), None
    dialogue.memory.venue, dialogue.memory.shown = None, []
    dialogue.turn_to(Subject())
    if wishes.has_wishes(dialogue.message):
        search(dialogue)
    else:
        dialogue.say("All right, let's start again. What are you looking for?")


def _note_wishes(dialogue: Dialogue) -> bool:
    """Whether the message changed which venues match."""
    before = deepcopy(dialogue.wishes)
    if facet := _shrugged_off(dialogue):
        dialogue.wishes.wanted[facet] = ANY
    wishes.apply(dialogue.message, dialogue.wishes, dialogue.guide, dialogue.venue)
    has_changed = (before.firm, before.avoided) != (dialogue.wishes.firm, dialogue.wishes.avoided)
    if has_changed:
        dialogue.memory.venue, dialogue.memory.shown = None, []
    return has_changed


def _shrugged_off(dialogue: Dialogue) -> str | None:
    """What a bare "I don't care" is about: the last question, or else the next."""
    message = dialogue.message
    if wishes.waived(message):
        return None
    is_bare = dialogue.intent in ("dont_care", "deny") and not (message.mentions or message.foreign)
    if dialogue.pending in FACETS:
        return dialogue.pending if is_bare or wishes.is_indifferent(message) else None
    if wishes.is_indifferent(message) or (is_bare and message.says("any")):
        return next((facet for facet in _QUESTIONS if facet not in dialogue.wishes.wanted), None)
    return None


def _open_question(dialogue: Dialogue, matches: Mask) -> str | None:
    """The first facet that is still open and on which the matches differ."""
    for facet in _QUESTIONS:
        if not dialogue.wishes.is_settled(facet) and dialogue.guide.choices(facet, matches, 2)[1:]:
            return facet
    return None


def _should_ask_first(dialogue: Dialogue) -> bool:
    """In public a question costs a whole post, so any wish at all gets an offer."""
    settled = sum(map(dialogue.wishes.is_settled, FACETS))
    is_impatient = dialogue.message.says("surprise me|you (?:choose|pick|decide)|up to you|just")
    if is_impatient or dialogue.venue or (settled and details.asked_for(dialogue.message)):
        return False
    return settled < (1 if dialogue.audience.public else 2)


def _ask(dialogue: Dialogue, facet: str, matches: Mask) -> None:
    values = dialogue.guide.choices(facet, matches, _LISTED + 1)
    if len(values) > _LISTED:
        question = f"{_QUESTIONS[facet]}? I have {phrasing.choice_words(facet, values[:3], 'and')}"
        question += ", among others."
    else:
        question = f"{_QUESTIONS[facet]}: {phrasing.choice_words(facet, values, 'or')}?"
    dialogue.say(question)
    dialogue.memory.asked = facet


def _offer(dialogue: Dialogue, venue: Venue, narrow_by: str | None = None) -> None:
    dialogue.memory.venue = key_of(venue)
    dialogue.memory.shown = [*dialogue.memory.shown, key_of(venue)][-_REMEMBERED_OFFERS:]
    details.describe(dialogue, venue)
    if wanted := details.asked_for(dialogue.message):
        details.state_details(dialogue, venue, wanted, by_name=False)
    if narrow_by:
        dialogue.say(f"Any preference as to {phrasing.FACET_NAMES[narrow_by]}?", optional=True)
        dialogue.memory.asked = narrow_by
    elif not wanted and len(dialogue.memory.shown) == 1:
        details.offer_contact(dialogue, venue)


def _stand_by(dialogue: Dialogue, venue: Venue) -> None:
    dialogue.say(f"Then I'd go with {venue.display_name}.")
    if wanted := details.asked_for(dialogue.message):
        details.state_details(dialogue, venue, wanted, by_name=False)
    else:
        details.offer_contact(dialogue, venue)


def _offer_nearest(dialogue: Dialogue, seen: list[str] | None = None) -> None:
    guide, places = dialogue.guide, phrasing.wished_places(dialogue, 2)
    if unrecorded := [facet for facet in dialogue.wishes.firm if not guide.spellings[facet]]:
        dialogue.say(f"My list doesn't give any place's {phrasing.FACET_NAMES[unrecorded[0]]}.")
    elif guide.matching(dialogue.wishes).any():
        dialogue.say(f"I don't know of any other {places}.")
    else:
        dialogue.say(f"Sorry, I don't know of any {places}.")
    if venue := guide.nearest(dialogue.wishes, seen or ()):
        _offer(dialogue, venue)
    else:
        dialogue.turn_to(Subject(reasons=["I only know the places on my list."]))


def _admit_unknown_place(dialogue: Dialogue) -> None:
    message = dialogue.message
    if "area" in dialogue.wishes.firm:
        return
    own_words = dialogue.bot.agenda.name.casefold()
    names = [word for word in message.foreign if word not in own_words]
    if any(message.says(f"(?:in|near|around) {word}") for word in names):
        dialogue.say("That isn't an area on my list, so I looked everywhere.", optional=True)
