"""What a message asks of a restaurant, and how that changes what was asked before."""

import re
from collections.abc import Iterator

from bot.chat.guide import ANY, BANDS, FACETS, Guide, Wishes
from bot.chat.message import Mention, Message
from generation.venues.prices import price_band
from generation.venues.venue import Venue

# Patterns are over a message's masked text, where a mention is its label in capitals.
_NOUNS = {
    "food": r"foods?|cuisines?",
    "area": r"areas?|locations?|(?:part|side|end) of (?:the )?(?:town|city)|where|neighbou?rhood",
    "price": r"prices?|pricing|costs?|money|how much",
    "kind": r"(?:kind|type|sort) of place",
    "family_friendly": r"FAMILY_FRIENDLY",
}
_NOUN = "|".join(_NOUNS.values())
_FILLER = r"about|the|what|which|of|for|on|in|type|kind|sort|range|or|and|a|as|to|regarding"
_NO_CARE = (
    r"(?:dont|do not|doesnt|does not|wont) (?:really |much )?(?:care|mind|matter)"
    r"|(?:no|(?:dont|do not) have an?y?) (?:particular |real |specific )?preferences?"
    r"|not (?:too |that |really )?(?:bothered|fussy|fussed|picky)|regardless|no matter|whatever"
)
_INDIFFERENT = re.compile(
    rf"\b(?:{_NO_CARE}|(?:dont|do not) have a|forget|never mind)(?: (?:{_FILLER}|{_NOUN})\b)+"
    rf"|\b(?:(?:{_NOUN}) (?:(?:{_FILLER}) )*)+(?:really )?"
    r"(?:(?:doesnt|does not|dont|do not) matter"
    r"|(?:is not|isnt|is no) (?:important|object|an issue))"
    rf"|(?<!there )(?<!have )\bany (?:(?:type|kind|sort) of )?(?:{_NOUN})\b(?: or (?:{_NOUN})\b)*"
    r"|\b(?:doesnt|does not|dont|no) (?:have|need) to be FAMILY_FRIENDLY"
)
_ANYWHERE = r"(?<!there )(?:anywhere|any where)(?! else| that| to| serving| with| PRICE| FOOD)"
_NEGATED = re.compile(
    r"(?:(?<!if )(?<!why )\bnot|\bno(?=$| more$)|\bnothing|\bnowhere|\bwithout"
    r"|\bexcept|\bhate|\bavoid|\bisnt"
    r"|\b(?:any\w+) but|\b(?:instead|sick|tired) of|\b(?:rather|other) than|\bapart from"
    r"|\b(?:dont|do not|doesnt|cant) (?:really )?(?:want|like|fancy|eat|stand|afford|feel like))"
    r"(?: (?:a|an|the|in|any|too|so|very|that|for|more|interested|anything|something|keen on"
    r"|really|fan of|be|to))*$"
)
_ABOUT_THIS_ONE = re.compile(
    r"\b(?:(?:is|are|was|do|does) (?:it|that|this|they)|can (?:i|we) (?:bring|take)|how(?=$))\b"
    r"(?! (?:possible|ok if|all))[^,.?!;:]*$"
)
_LIMIT = re.compile(  # on the price, not on an age, a distance or the size of a party
    r"(?<!FAMILY_FRIENDLY )(?<!table for )\b(?:under|below|less than|up to|no more than) (\d{1,4})"
    r"\b(?! (?:mi|km|y|people|guests|adults|of us|FAMILY_FRIENDLY))"
)


def stated(message: Message) -> list[Mention]:
    """The values that a message asks for or rules out. "Is it cheap?" asks for none."""
    if message.value("venue"):
        return []
    return [
        mention
        for mention in message.mentions
        if mention.label in FACETS and not _ABOUT_THIS_ONE.search(_before(message, mention))
    ]


def waived(message: Message) -> set[str]:
    """The facets that a message names as not mattering."""
    said = " ".join(found[0] for found in _INDIFFERENT.finditer(message.masked))
    facets = {facet for facet, noun in _NOUNS.items() if re.search(rf"\b(?:{noun})\b", said)}
    return facets | ({"area"} if message.says(_ANYWHERE) else set())


def has_wishes(message: Message) -> bool:
    return bool(stated(message) or waived(message) or _LIMIT.search(message.masked))


def is_indifferent(message: Message) -> bool:
    return message.says(_NO_CARE)


def without_indifference(message: Message) -> str:
    return _INDIFFERENT.sub("", message.masked)


def apply(message: Message, wishes: Wishes, guide: Guide, offered: Venue | None) -> None:
    free = waived(message)
    for facet in free:
        wishes.wanted[facet] = ANY
        wishes.avoided.pop(facet, None)
    chosen: dict[str, str] = {}
    for facet, value, is_wanted in _statements(message, guide, offered):
        if facet == "family_friendly":
            if facet not in free:
                chosen[facet] = "yes" if (value == "yes") == is_wanted else "no"
        elif not is_wanted:
            wishes.avoided[facet] = [*wishes.avoided.get(facet, [])[-9:], value]
            if wishes.wanted.get(facet) == value:
                del wishes.wanted[facet]
        elif facet not in chosen or guide.has(facet, value):  # of "Thai or Welsh", the one there is
            chosen[facet] = value
    for facet, value in chosen.items():
        wishes.wanted[facet] = value
        wishes.avoided.pop(facet, None)


def _statements(
    message: Message, guide: Guide, offered: Venue | None
) -> Iterator[tuple[str, str, bool]]:
    def spelt(band: str) -> str:
        return guide.spellings["price"].get(band, band)

    if limit := _LIMIT.search(message.masked):
        is_cheap = price_band(f"under £{limit[1]}") == "cheap"
        yield "price", spelt("cheap" if is_cheap else "expensive"), is_cheap
    is_wanted = True
    for mention in stated(message):
        before = _before(message, mention)
        if not re.search(rf"{mention.label.upper()} (?:or|nor)$", before):  # "not Thai or Greek"
            is_wanted = not _NEGATED.search(before)
        if mention.value in ("cheaper", "dearer"):
            now = BANDS.index(offered.price_band) if offered and offered.price_band else 1
            step = -1 if mention.value == "cheaper" else 1
            yield "price", spelt(BANDS[min(max(now + step, 0), 2)]), is_wanted
        else:
            yield mention.label, mention.value, is_wanted


def _before(message: Message, mention: Mention) -> str:
    return " ".join(message.tokens[: mention.at])
