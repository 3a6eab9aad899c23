"""Wording that is true, yet reads badly. It is kept out of training and out of varied texts."""

import re
from collections.abc import Collection

from generation.meaning import Slot
from generation.sclstm.text import Tokens, sentences
from generation.venues.ratings import POOR

_PLACE = r"(<area:\w+>|<near>|centre|area|river|riverside|town|city)"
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
            # What it is and serves comes early, and three statements are enough.
            r"\. .*\. .*(<kind|<food|fast food)|(\..*){4}",
            # A comma splice, and an aside that comes too early.
            r"(^|[.?] )(?!although|while|though)[^.]* (is|are|has|serves) [^.]* , it ",
            r"\. (parents|expect|plan|be prep|you should).*\. .*(<area|<near|river|cent|bottom)",
            # Halves of two frames.
            r"^there [^.?]*(?<!called)(?<!named)(?<!as) <name>",
            rf"^(?!if |for |when|next )[^.?]* , {_ADVICE}",
            # A missing hyphen, and a contrast that is none.
            r" friendly (<kind|<food|fast|place|venue|eatery|spot|option|riverside|city)",
            r"(food|cuisine|dishes|fare|specialities|menu|<food:dish>) , but it ",
            # Words at odds with the fact.
            r"prepared to pay (less|under)|budget (less|under|more|over)|would like a ",
            r"fancy a <kind|could consider|(boasts|enjoys) [^.]*(average|<rating:middle>)",
            r"(maintains|holds|earned|earns) [^.]*(<rating:bottom>|low|poor)",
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
        return False
    # "Riverside Pub" goes with "is a Thai pub", but not with "is a pub" or ", a Thai pub".
    is_echo = re.search(r"is a <kind:|<name> , a |(called|named|known as) <name>", text)
    return bool(is_echo) or (" a <kind:" in text and _has_adjective(slots))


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
