"""Finding a restaurant over several turns."""

from collections.abc import Sequence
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
_UNRECORDED = {
    "food": "what food places serve",
    "area": "which area places are in",
    "price": "what places cost",
    "kind": "what kind of place each is",
    "family_friendly": "which places suit children",
}
_WAIVERS = {
    "food": "any cuisine",
    "area": "any area",
    "price": "any price",
    "kind": "any kind of place",
    "family_friendly": "forget the kids",
}
_OPTIONS = {
    "food": "cuisines?|(?:kinds?|types?|sorts?) of food|foods",
    "area": "areas|parts of town|neighbou?rhoods|locations",
    "price": "prices|price ranges?",
}


def search(dialogue: Dialogue) -> None:
    """Note what the message asks for, then offer a venue or ask one question."""
    previous = dialogue.venue
    _note_wishes(dialogue)
    guide = dialogue.guide
    matches = guide.matching(dialogue.wishes)
    count = int(matches.sum())
    facet = _open_question(dialogue, matches)
    places = phrasing.wished_places(dialogue, count)
    _admit_unknown_place(dialogue)
    if not count:
        _offer_nearest(dialogue, previous)
    elif facet and count > _FEW and _should_ask_first(dialogue):
        if count < len(guide.venues):
            dialogue.say(f"I know {count:,} {places}.", optional=True)
        dialogue.turn_to(Subject(reasons=["It helps me to narrow down my list."]))
        ask(dialogue, facet)
    elif previous and guide.meets(previous, dialogue.wishes):
        _stand_by(dialogue, previous, f"Then I'd go with {previous.display_name}.")
        _follow_up(dialogue, previous)
    else:
        lead = f"I know one {places}." if count == 1 else f"I know {count:,} {places}. Here is one."
        dialogue.say(lead, optional=True)
        venue = guide.best(matches, 1)[0]
        _offer(dialogue, venue)
        _follow_up(dialogue, venue, None if dialogue.pending in FACETS else facet)


def offer_another(dialogue: Dialogue) -> None:
    rejected = dialogue.memory.venue
    if rejected is None:
        search(dialogue)
        return
    _note_wishes(dialogue)
    seen = [*dialogue.memory.shown, rejected]
    guide = dialogue.guide
    if found := guide.best(guide.matching(dialogue.wishes, besides=seen), 1):
        _offer(dialogue, found[0])
        dialogue.memory.asked = "contact"  # a "yes" takes it up, without the question again
    else:
        _offer_nearest(dialogue, None, seen)


def ask(dialogue: Dialogue, facet: str) -> None:
    values = _choices(dialogue, facet, dialogue.guide.matching(dialogue.wishes), _LISTED + 1)
    if len(values) > _LISTED:
        some = phrasing.listing(values[:3])
        dialogue.say(f"{_QUESTIONS[facet]}? I have {some}, among others.")
    else:
        dialogue.say(f"{_QUESTIONS[facet]}: {phrasing.listing(values, 'or')}?")
    dialogue.memory.asked = dialogue.requested_slot = facet


def list_options(dialogue: Dialogue) -> None:
    _note_wishes(dialogue)
    guide = dialogue.guide
    facet = next((f for f, words in _OPTIONS.items() if dialogue.message.says(words)), None)
    if dialogue.intent == "affirm" or not (facet or dialogue.wishes.firm):
        facet = dialogue.pending if dialogue.pending in _OPTIONS else "food"
    others = {name: value for name, value in dialogue.wishes.wanted.items() if name != facet}
    matches = guide.matching(Wishes(others, dialogue.wishes.avoided))
    dialogue.turn_to(Subject(reasons=["That is what my list says."]))
    if facet and (values := _choices(dialogue, facet, matches, 3 * _LISTED + 1)):
        more = " There are more besides." if len(values) > 3 * _LISTED else ""
        choices = phrasing.listing(values[: 3 * _LISTED], "or")
        opening = "With your other wishes, you" if Wishes(others).firm else "You"
        dialogue.say(f"{opening} could have {choices}.{more}")
        dialogue.say("Which would you like?", optional=True)
        dialogue.memory.asked = facet
        return
    matches = guide.matching(dialogue.wishes)  # the names must meet the wish left out above too
    if not matches.any():
        _offer_nearest(dialogue, dialogue.venue)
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


def _note_wishes(dialogue: Dialogue) -> None:
    before = deepcopy(dialogue.wishes)
    if facet := _shrugged_off(dialogue):
        dialogue.wishes.wanted[facet] = ANY
    wishes.apply(dialogue.message, dialogue.wishes, dialogue.guide, dialogue.venue)
    if (before.firm, before.avoided) != (dialogue.wishes.firm, dialogue.wishes.avoided):
        dialogue.memory.venue, dialogue.memory.shown = None, []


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
        if not dialogue.wishes.is_settled(facet) and _choices(dialogue, facet, matches, 3)[1:]:
            return facet
    return None


def _choices(dialogue: Dialogue, facet: str, matches: Mask, count: int) -> list[str]:
    return phrasing.choice_words(facet, dialogue.guide.choices(facet, matches, count))


def _should_ask_first(dialogue: Dialogue) -> bool:
    """In public a question costs a whole post, so any wish at all gets an offer."""
    settled = sum(map(dialogue.wishes.is_settled, FACETS))
    is_impatient = dialogue.message.says("surprise me|you (?:choose|pick|decide)|up to you|just")
    expects_one = dialogue.intent == "ask_another" or details.asked_for(dialogue.message)
    if is_impatient or dialogue.venue or (settled and expects_one):
        return False
    return settled < (1 if dialogue.audience.public else 2)


def _offer(dialogue: Dialogue, venue: Venue) -> None:
    _put_forward(dialogue, venue)
    details.describe(dialogue, venue)
    details.state_details(dialogue, venue, details.asked_for(dialogue.message))


def _stand_by(dialogue: Dialogue, venue: Venue, text: str) -> None:
    """It was described a moment ago, so its name is enough."""
    _put_forward(dialogue, venue)
    dialogue.say(text)
    dialogue.turn_to(details.subject_of(dialogue, venue, text))
    details.state_details(dialogue, venue, details.asked_for(dialogue.message))


def _put_forward(dialogue: Dialogue, venue: Venue) -> None:
    memory = dialogue.memory
    memory.venue = key_of(venue)
    memory.shown = list(dict.fromkeys([*memory.shown, memory.venue]))[-_REMEMBERED_OFFERS:]


def _follow_up(dialogue: Dialogue, venue: Venue, narrow_by: str | None = None) -> None:
    if narrow_by:
        question = f"There are others, if you have a preferred {phrasing.FACET_NAMES[narrow_by]}."
        dialogue.say(question, optional=True)
        dialogue.memory.asked = narrow_by
    elif not details.asked_for(dialogue.message):
        details.offer_contact(dialogue, venue)


def _offer_nearest(dialogue: Dialogue, previous: Venue | None, seen: Sequence[str] = ()) -> None:
    guide, wanted = dialogue.guide, dialogue.wishes.firm
    known = {facet: value for facet, value in wanted.items() if guide.spellings[facet]}
    places = phrasing.wished_places(dialogue, 2)
    if unrecorded := [_UNRECORDED[facet] for facet in wanted if facet not in known]:
        dialogue.say(f"My list doesn't say {phrasing.listing(unrecorded, 'or')}.")
    if not guide.matching(Wishes(known, dialogue.wishes.avoided)).any():
        dialogue.say(f"Sorry, I don't know of any {places}.")
    elif not unrecorded:
        dialogue.say(f"I don't know of any other {places}.")
    venue = guide.nearest(dialogue.wishes, seen)
    if venue is None:
        dialogue.turn_to(Subject(reasons=["I only know the places on my list."]))
        return
    if venue == previous:
        _stand_by(dialogue, venue, f"The nearest alternative is {venue.display_name}.")
    else:
        _offer(dialogue, venue)
    dialogue.memory.asked = "contact"
    if not seen and not details.asked_for(dialogue.message):
        dialogue.say(f"Would that do?{_way_out(dialogue)}", optional=True)


def _way_out(dialogue: Dialogue) -> str:
    """Wishes last from turn to turn, and it may be an old one that stands in the way."""
    wanted = dialogue.wishes.firm
    just_named = {mention.label for mention in dialogue.message.mentions}
    for facet in (facet for facet in wanted if facet not in just_named):
        if dialogue.guide.matching(Wishes(wanted | {facet: ANY}, dialogue.wishes.avoided)).any():
            return f" If not, say “{_WAIVERS[facet]}”."
    return " If not, say “start over”." if wanted.keys() - just_named else ""


def _admit_unknown_place(dialogue: Dialogue) -> None:
    message = dialogue.message
    if "area" in dialogue.wishes.firm:
        return
    own_words = dialogue.bot.agenda.name.casefold()
    names = [word for word in message.foreign if word not in own_words]
    if any(message.says(f"(?:in|near|around) {word}") for word in names):
        dialogue.say("That isn't an area on my list, so I looked everywhere.", optional=True)
