"""One venue: its description, and the facts that its record holds."""

import re

from bot import models
from bot.chat import phrasing, wishes
from bot.chat.dialogue import Dialogue, Subject
from bot.chat.guide import FACETS, key_of
from bot.chat.message import Message, phrase_of
from generation.venues.names import display_name
from generation.venues.ratings import rating_slot
from generation.venues.venue import Venue

_DESCRIPTION_LENGTHS = (None, 160, 110, 70, 40)  # tried in turn, where an answer has a limit
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_CONTACT = {
    "address": "address",
    "phone": "phone number",
    "postcode": "postcode",
    "url": "website",
}
_ASKING = {
    "address": r"address(?:es)?|where(?: is|s| are) (?:it|that|this|they|VENUE)|where it is"
    r"|where ?abouts"
    r"|directions|get there|(?:what|which) street|(?:its|their|the) location",
    "phone": r"(?:tele)?phone|numbers?(?! of people)|call (?:them|it)|ring|contact",
    "postcode": r"post ?codes?|postal|zip|area code",
    "url": r"website|web site|url|homepage",
    "hours": r"opening|hours|(?:it|they|VENUE) (?:open|close|shut)",
    "menu": r"menu",
    "booking": r"book|booking|reserve|reservation",
    "food": r"(?:what|which)(?: \w+){0,3} (?:food|cuisine)|they serve|FOOD",
    "area": r"(?:what|which|its|their|the) (?:is the )?(?:area(?! code)|part of town)|AREA",
    "price": r"(?:what|whats|its|their|and)(?: \w+){0,2} (?:prices?|cost)|how much|how PRICE|PRICE",
    "family_friendly": r"FAMILY_FRIENDLY",
    "rating": r"rating|rated|reviews?|stars|any good",
}


def asked_for(message: Message) -> list[str]:
    """In a search, "a cheap place" and "what Thai food is there" ask for no detail."""
    text = wishes.without_indifference(message)
    skipped = FACETS if wishes.stated(message) else ()
    return [
        detail
        for detail, pattern in _ASKING.items()
        if detail not in skipped and re.search(rf"\b(?:{pattern})\b", text)
    ]


def give_details(dialogue: Dialogue) -> None:
    """About the venue that the message names or points to, or else the last one offered."""
    named = _named_venue(dialogue)
    venue = named or dialogue.venue
    wanted = asked_for(dialogue.message)
    if dialogue.pending == "contact" and dialogue.intent == "affirm" and not wanted:
        wanted = contact_details(venue) if venue else []
    is_unknown = not named and _names_another(dialogue.message, wanted)
    if venue is None or is_unknown:
        dialogue.turn_to(Subject())
        dialogue.say("I don't know that one." if is_unknown else "Which place do you mean?")
        dialogue.say("Give me a name, or tell me what you'd like to eat and I'll find somewhere.")
        return
    dialogue.memory.venue = key_of(venue)
    if venue.closed:
        _say_closed(dialogue, venue)
    elif wanted:
        dialogue.turn_to(Subject(reasons=["That is what my list says."]))
        # A foreign word may be another place's name, so say whose details these are.
        state_details(dialogue, venue, wanted, by_name=bool(named or dialogue.message.foreign))
    else:
        describe(dialogue, venue, is_requested=bool(dialogue.message.value("venue")))
        offer_contact(dialogue, venue)


def describe(dialogue: Dialogue, venue: Venue, *, is_requested: bool = False) -> None:
    """A venue that misses the wishes is called an alternative, unless it was asked for by name."""
    if venue.closed:
        _say_closed(dialogue, venue)
        return
    meets = dialogue.guide.meets(venue, dialogue.wishes)
    label = "" if meets or is_requested else "Here is the nearest alternative. "
    for max_length in _DESCRIPTION_LENGTHS:
        text = description_of(dialogue, venue, max_length)
        if dialogue.has_room_for(label + text):
            break
    dialogue.say(label + text)
    dialogue.turn_to(subject_of(dialogue, venue, text, is_requested=is_requested))


def subject_of(
    dialogue: Dialogue, venue: Venue, wording: str, *, is_requested: bool = False
) -> Subject:
    if is_requested:
        return Subject(
            wording=wording, reasons=["That is what my list says. I haven't eaten there."]
        )
    if dialogue.guide.meets(venue, dialogue.wishes):
        reason = "It fits what you asked for. Where my list has ratings, the best come first."
        return Subject(wording=wording, reasons=[reason])
    reason = "It is the nearest thing on my list to what you asked for."
    return Subject(wording=wording, reasons=[reason], is_alternative=True)


def description_of(dialogue: Dialogue, venue: Venue, max_length: int | None) -> str:
    avoid = dialogue.memory.wordings
    return models.describer().describe(venue, dialogue.rng, max_length=max_length, avoid=avoid).text


def contact_details(venue: Venue) -> list[str]:
    return [detail for detail in ("address", "phone") if getattr(venue, detail)]


def offer_contact(dialogue: Dialogue, venue: Venue) -> None:
    if known := [_CONTACT[detail] for detail in contact_details(venue)]:
        dialogue.say(f"Would you like the {phrasing.listing(known)}?", optional=True)
        dialogue.memory.asked = "contact"


def state_details(
    dialogue: Dialogue, venue: Venue, wanted: list[str], *, by_name: bool = False
) -> None:
    if not wanted:
        return
    if {"booking", "hours", "menu"}.intersection(wanted) and venue.phone:
        wanted = list(dict.fromkeys([*wanted, "phone"]))
    known = {detail: fact for detail in wanted if (fact := _fact(venue, detail))}
    names = _CONTACT | phrasing.FACET_NAMES | {"hours": "opening hours"}
    missing = [names.get(d, d) for d in wanted if d not in known and d != "booking"]
    sentences = ["I can't book tables."] if "booking" in wanted else []
    if missing:
        whose = f" for {venue.display_name}" if by_name and not known else ""
        sentences.append(f"I don't have the {phrasing.listing(missing, 'or')}{whose}.")
    if known:
        facts = phrasing.listing(list(known.values()))
        if by_name and facts.startswith("it "):
            facts = venue.display_name + facts.removeprefix("it")
        elif by_name:
            facts = facts.replace(" is ", f" of {venue.display_name} is ", 1)
        sentences.append(facts[0].upper() + facts[1:] + ("" if facts.endswith(".") else "."))
    dialogue.say(" ".join(sentences))


def _say_closed(dialogue: Dialogue, venue: Venue) -> None:
    dialogue.turn_to(Subject())
    dialogue.say(f"{venue.display_name} has closed, according to my list.")


def _fact(venue: Venue, detail: str) -> str | None:
    match detail:
        case "address" if venue.address:
            return f"the address is {display_name(venue.address)}"
        case "postcode" if venue.postcode:
            return f"the postcode is {venue.postcode.upper()}"
        case "phone" | "url" if value := getattr(venue, detail):
            return f"the {_CONTACT[detail]} is {value}"
        case "food" if venue.food:
            foods = map(phrasing.food_words, venue.food)
            return "it serves " + phrasing.listing([f"{w} food" if a else w for w, a in foods])
        case "area" if venue.area:
            return f"it is {phrasing.area_words(venue.area)}"
        case "price" if venue.price and any(map(str.isdigit, venue.price)):
            return f"the price range is {venue.price}"
        case "price" if venue.price:
            return f"it is {phrasing.price_words(venue.price)}"
        case "family_friendly" if venue.family_friendly is not None:
            return f"it is {'' if venue.family_friendly else 'not '}child-friendly"
        case "rating" if venue.rating and (slot := rating_slot(venue.rating)):
            return f"the rating is {slot.filler or slot.value}"
    return None


def points_to_one(message: Message) -> bool:
    return message.says(f"(?:{'|'.join(_ORDINALS)}|previous) (?:one|place)")


def _names_another(message: Message, wanted: list[str]) -> bool:
    capitalised = re.findall(r"\b(?:for|of|about|at|is|does) (?:[Tt]he )?([A-Z]\S+)", message.text)
    is_name = any(phrase_of(word) in message.foreign for word in capitalised)
    return is_name or bool(message.foreign and not wanted)


def _named_venue(dialogue: Dialogue) -> Venue | None:
    guide, shown = dialogue.guide, dialogue.memory.shown
    if name := dialogue.message.value("venue"):
        area = dialogue.message.value("area")
        if dialogue.venue and dialogue.venue.name == name and not area:
            return dialogue.venue
        return guide.branch(name, area or dialogue.wishes.firm.get("area"))
    for word, at in _ORDINALS.items():
        if shown and at < len(shown) and dialogue.message.says(f"the {word}|{word} one"):
            return guide.venue(shown[at])
    if dialogue.memory.venue in shown[1:] and dialogue.message.says("previous|one before|go back"):
        return guide.venue(shown[shown.index(dialogue.memory.venue) - 1])
    return None
