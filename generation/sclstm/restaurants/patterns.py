"""How the guard recognises a restaurant's facts, and what reads badly though it is true."""

import re
from collections.abc import Collection

from generation.meaning import Slot
from generation.sclstm.guard import Guard
from generation.sclstm.text import Tokens, sentences

_FRIENDLY = r"(family|kid|child)[ -](friendly|oriented)"
_FAMILIES = r"(families|children|kids)"
_RATING = r"(customer )?(ratings?|reviews)"


def _price(level: str) -> str:
    return (
        rf"({level})[ -]price[ds]?( range)?|prices?( range)?( is| are| tend to be)? ({level})"
        rf"|prices are on the ({level}) side"
    )


def _rating(level: str, adverb: str) -> str:
    return rf"({level}) {_RATING}|{_RATING} (is|are|have been) ({level})|{adverb}"


GUARD = Guard(
    mentions={
        "family:no": rf"(not|isn't) (a |considered )?{_FRIENDLY}|not suitable for {_FAMILIES}",
        "family:yes": (
            rf"{_FRIENDLY}|(welcomes|(suitable|good|caters) for) {_FAMILIES}"
            rf"|{_FAMILIES} are welcome"
        ),
        "food:fast": r"fast food",
        "area:riverside": r"riverside|(by|beside|along) the river",
        "area:centre": r"city centre|centre of (the city|town)",
        "price:cheap": rf"{_price('low|cheap|affordable')}|cheap|inexpensive|affordable",
        "price:moderate": _price("moderate|moderately|reasonable|mid-range"),
        "price:expensive": rf"{_price('high')}|expensive",
        "rating:low": _rating("low|poor", "poorly rated"),
        "rating:average": _rating("average", "rated?( it)? as average"),
        "rating:good": _rating("good", "well[ -]rated"),
        "rating:high": _rating("high|excellent|great", "highly rated"),
    },
    # Half a mention, or a negation that would turn one round.
    stray=(
        r"(?<![:<])\b((?<!why )not(?! far)|isn't|low|high|highly|average|moderate|moderately|poor"
        r"|poorly|good|great|excellent|friendly|oriented|family|families|children|kids|river|centre"
        r"|city|fast)\b"
    ),
    forbidden="|".join(
        [
            # A limit needs its direction, and nothing else takes one.
            r"(?<!less than )(?<!under )<price:under>|(?<!more than )(?<!over )<price:over>",
            r"\b(less than|under) (?!<price:under>)|\b(more than|over) (?!<price:over>)",
            # In "low prices and a high rating", a quick reader attaches "high" to the prices.
            r"\bprices?( range)?( \w+){0,3} (low|high|average|poor) (customer )?(rat|review)",
            r"\b(ratings?|rated?|reviews)( \w+){1,3} (low|high)[ -]price",
            r"\b(ratings?|rated?|reviews)( \w+){0,1} prices( \w+)? (low|high)",
            r"\b(low|high|good|great)( and| but|[ -]price\w*)( \w+)? (rat|review)",
        ]
    ),
)

_PLACE = r"(<area:\w+>|<near>|centre|area|river|riverside|town|city)"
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
            # Words at odds with the fact.
            r"prepared to pay (less|under)|budget (less|under|more|over)|would like a ",
            r"(maintains|holds|earned|earns) [^.]*(<rating:bottom>|low|poor)",
            # Repeats.
            r" is \S+( friendly| priced| rated)? and is (?!located|situated)",
            r" has [^.]* has |customers [^.]*customer |(located|situated) .*(located|situated) ",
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
