"""The plain, correct text that serves when no candidate passes the guard."""

from collections.abc import Iterable

from generation.meaning import Slot
from generation.sclstm.text import Tokens, tokenise

_PLACES = {
    "area:riverside": "by the river",
    "area:centre": "in the city centre",
    "area:district": "in <area:district>",
    "area:street": "on <area:street>",
    "area:address": "at <area:address>",
    "near": "near <near>",
}
_PREDICATES = {
    "food:cuisine": "serves <food:cuisine> food",
    "food:dish": "serves <food:dish>",
    "food:fast": "serves fast food",
    "price:cheap": "is cheap",
    "price:moderate": "is moderately priced",
    "price:expensive": "is expensive",
    "price:under": "has prices under <price:under>",
    "price:over": "has prices over <price:over>",
    "price:range": "has prices of <price:range>",
    "price:amount": "has prices of <price:amount>",
    "family:yes": "is family friendly",
    "family:no": "is not family friendly",
    "rating:low": "has a low rating",
    "rating:average": "has a average rating",
    "rating:good": "has a good rating",
    "rating:high": "has a high rating",
    "rating:bottom": "is rated <rating:bottom>",
    "rating:middle": "is rated <rating:middle>",
    "rating:top": "is rated <rating:top>",
}


def fallback_tokens(slots: Iterable[Slot]) -> Tokens:
    features = {slot.feature for slot in slots}
    kind = next((f"<{f}>" for f in features if f.startswith("kind:")), "place to eat")
    places = [words for feature, words in _PLACES.items() if feature in features]
    text = " ".join([f"<name> is a {kind}", *places, "."])
    predicates = [words for feature, words in _PREDICATES.items() if feature in features]
    for start in range(0, len(predicates), 2):
        text += f" it {' and '.join(predicates[start : start + 2])} ."
    return tokenise(text)
