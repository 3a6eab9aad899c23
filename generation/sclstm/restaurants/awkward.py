"""Wording that is true, yet reads badly. It is kept out of training and out of varied texts."""

import re
from collections.abc import Collection

from generation.meaning import Slot
from generation.sclstm.text import Tokens, sentences
from generation.venues.ratings import POOR

_PLACE = r"(<area:\w+>|<near>|centre|area|river|riverside|town|city)"
_VERB = r"(is|isn't|has|can|\w+ly welcomes|(?!price|rating|review|dishe|famil|kid)[a-z]+s) "
_DRAWBACK = (
    r"(\bnot (?!far|try)|isn't|:bottom>|poor|low (customer )?rating|rating is low|:over>|expensive"
    r"|high[ -]price|(prices are|range is|tend to be) high|high side)"
)
_ADVICE = (
    r"(\b(try|visit|head|consider|check|take|pop|make|stop|drop|add|(give|keep|pay) <name>)"
    r"|<name> (is one|is worth|fits|could|may|might|should)) "
)
_PRAISE = re.compile(rf"{_ADVICE}|^you can (?!find)|boasts|enjoys")
_AWKWARD = re.compile(
    "|".join(
        [
            # Anticlimaxes: "On Elm Row, Zed is a bar." "Try Zed, a bar."
            r"(, <name> is|<name> ,) a <kind:\w+> [.?]|\?$",
            # Nobody serves food on a street, or goes looking for any cafe at one address.
            r"\b(serv|offer)\w+ (fast food|<food:\w+>( \w+)?) (in|on|at) <area:",
            r"^(?!located|situated|at|there|a )[^.]*<area:address>.* <name>",
            r"(<name> for|if you) [^.]*<area:address>",
            # Phrases that attach to the wrong noun: "near the station that serves tea".
            rf"{_PLACE} (with|that|serving|offering) |price (range|bracket) (in|near|by|on) ",
            r"\. (the (?!venue|place|establishment|<kind)|its |a meal|<near>).* it ",
            r"\. (eating|dining|meals|customer feedback)[^.]* \. it ",
            # What it is and serves comes early, and three statements are enough.
            r"\. .*\. .*(<kind|<food|fast food)|(\..*){4}",
            # A comma splice, and an aside that comes too early.
            r"(^|[.?] )(?!although|while|though)[^.]* (is|are|has|serves) [^.]* , it ",
            r"\. (parents|expect|plan|be prep|you should).*\. .*(<area|<near|river|cent|bottom)",
            # One join to a sentence, between like parts.
            r", and |\b(and|but|though|although|while) [^.]*\b(and|but|though|although) ",
            rf"(^(?!<name> , )|[.?] )[^.?]* , {_VERB}| (with|is a) [^.]* (and|but) {_VERB}",
            # Halves of two frames.
            r"^there [^.?]*(?<!called)(?<!named)(?<!as) <name>",
            rf"^(?!if |for |when|next )[^.?]* , {_ADVICE}",
            # A missing hyphen, a dangling opener, and a contrast that is none.
            r" friendly (<kind|<food|fast|place|venue|eatery|spot|option|riverside|city)",
            r"fast food <kind:other>|^for [^.]* , <name>",
            r"(food|cuisine|dishes|fare|specialities|menu|<food:dish>) , but it ",
            rf"\b(but|sadly|unfortunately|downside|however|that said) (?![^.]*{_DRAWBACK})",
            rf"{_DRAWBACK}[^.]* (but |\. (however|that said|as a bonus|better still|what's more))",
            # Words at odds with the fact, or stronger than it.
            r"prepared to pay (less|under)|budget (less|under|more|over)|would like a ",
            r"fancy a <kind|could consider|(boasts|enjoys) [^.]*(average|<rating:middle>)",
            r"(maintains|holds|earned|earns) [^.]*(<rating:bottom>|low|poor)",
            r"manages|minutes|lowly|disappointing|excellent|great|worth (knowing|noting)",
            # A bare predicate after a long run-up.
            r"^a [^.]* , <name> is (?!located|situated)|(located|situated) [^.]* and is \S+ \.",
            # Repeats.
            r" is \S+( friendly| priced| rated)? and is (?!located|situated)",
            r"bring the | has [^.]* has |customers [^.]*customer ",
            r"(located|situated) .*(located|situated) ",
            r"(?<!\S)(?!(?:that|with|from|price|rating|area|near|food) )(?P<word>[a-z]{4,}) "
            r"(.* )?(?P=word) ",
        ]
    )
)
_ADJECTIVES = {"food:cuisine", "family:yes", "price:cheap", "price:moderate", "price:expensive"}


def is_awkward(slots: Collection[Slot], tokens: Tokens) -> bool:
    text = " ".join(tokens)
    openers = [sentence[0] for sentence in sentences(tokens)]
    if len(set(openers)) < len(openers) or _AWKWARD.search(text):
        return True
    if any(slot.value in POOR for slot in slots) and _PRAISE.search(text):
        return True
    if not _name_gives_kind(slots):
        # Nobody wants just "a restaurant".
        return bool(
            re.search(r"\b(for|want|after|seeking|of) a <kind:\w+> ([,.?]|could|might)", text)
        )
    # "Riverside Pub" goes with "is a Thai pub", but not with "is a pub" or ", a Thai pub".
    if re.search(r"is a <kind:|<name> , a |(called|named|known as) <name>", text):
        return True
    if "<food:cuisine>" in text and "<kind:" in text:
        return "<food:cuisine> <kind:" not in text
    return " a <kind:" in text and _has_adjective(slots)


def without_tautology(slots: tuple[Slot, ...]) -> tuple[Slot, ...]:
    """Leave the kind to a name that gives it, where it would be repeated with nothing added."""
    if len(slots) > 2 and _name_gives_kind(slots) and not _has_adjective(slots):
        return tuple(slot for slot in slots if slot.attribute != "kind")
    return slots


def _name_gives_kind(slots: Collection[Slot]) -> bool:
    fillers = {slot.attribute: slot.filler.lower().replace("é", "e") for slot in slots}
    name = " ".join(["", *re.findall(r"\w+", fillers["name"]), ""])
    return "kind" in fillers and f" {fillers['kind']} " in name


def _has_adjective(slots: Collection[Slot]) -> bool:
    return any(slot.feature in _ADJECTIVES for slot in slots)
