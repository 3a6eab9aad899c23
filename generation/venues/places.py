"""Where a venue is. The shape of a place decides its preposition: in, on or at."""

import re
from functools import lru_cache

from generation.meaning import Slot
from generation.venues.names import display_name

_MAX_LENGTH = 100
_COMPASS = r"(north|south)([ -]?(east|west))?|east|west"
_TAKES_THE = re.compile(
    r"(town|village|city) cent(re|er)|suburbs|outskirts|countryside|(old|new) town"
    rf"|({_COMPASS}) end|.+ (quarter|district|area)"
)
_NEEDS_AREA = re.compile(
    r"(down|up|mid)town|water(front|side)|harbou?r(side)?|sea(front|side)|beach(front)?|docks"
    r"|lakeside|quayside|marina|port|airport|station|university|campus|market"
)
_STREET = re.compile(
    r".+ (street|st|road|rd|avenue|ave|lane|boulevard|blvd|drive|way|row|terrace|crescent|place"
    r"|square|walk|parade|mile|bridge|quay)\.?"
)
_LANDMARK = re.compile(
    r"((train|railway|bus|tube|metro) )?station|river|park|market|harbou?r|cathedral|castle|beach"
    r"|university|museum|airport|cinema|theat(re|er)|library|hospital|stadium|church|town hall"
    r"|(city|town|shopping) cent(re|er)"
)


@lru_cache(maxsize=4096)
def area_slot(area: str) -> Slot | None:
    area = " ".join(area.replace("_", " ").split())
    if not _is_sayable(area):
        return None
    bare = re.sub(r"^((in|on|by) )?(the )?", "", area, flags=re.IGNORECASE)
    words = bare.lower()
    if words in ("riverside", "river", "riverside area"):
        return Slot("area", "riverside")
    if words in ("city centre", "city-centre"):
        return Slot("area", "centre")
    # A bare "north" is a part of town, while "the North" may be a part of the country.
    if re.fullmatch(rf"{_COMPASS}|cent(re|er|ral)", words):
        part = words.replace("central", "centre")
        return Slot(
            "area", "district", area if re.match("the [A-Z]", area) else f"the {part} of town"
        )
    if _NEEDS_AREA.fullmatch(words):
        return Slot("area", "district", f"the {words} area")
    if _TAKES_THE.fullmatch(words):
        is_name = re.search(r" (town|end|quarter|district|area)$", words)
        name = re.sub(r" Area$", " area", display_name(bare))
        return Slot("area", "district", f"the {name if is_name else words}")
    name = display_name(re.sub(r"^(in|on) ", "", area))
    return Slot("area", "street" if _STREET.fullmatch(words) else "district", name)


def address_slot(address: str) -> Slot | None:
    address = " ".join(address.split()).strip(" ,")
    if not _is_sayable(address):
        return None
    is_street = _STREET.fullmatch(address.lower()) and not re.search(r"[\d,]", address)
    return Slot("area", "street" if is_street else "address", display_name(address))


def near_slot(near: str) -> Slot | None:
    near = re.sub(r"^(near|close to) ", "", " ".join(near.split()))
    if not _is_sayable(near):
        return None
    if _LANDMARK.fullmatch(bare := near.removeprefix("the ")):
        return Slot("near", filler=f"the {bare}")
    return Slot("near", filler=display_name(near))


def _is_sayable(place: str) -> bool:
    has_letters = any(character.isalpha() for character in place)
    return has_letters and len(place) <= _MAX_LENGTH and place.lower() not in ("yes", "no", "any")
