"""What a venue is and what it serves, in words that fit a sentence."""

import re
from functools import lru_cache

from generation.meaning import Slot
from generation.venues.names import display_name

# Adjectives of place take a capital, and stand before a noun: "a Thai café".
_OF_A_PLACE = re.compile(
    r"(?!(?:artisan|vegan|\w*tarian|\w*cheese|\w*fish|(?:ra)?dish|pan|bean|flan|naan|clean|urban"
    r"|pecan|stylish)$)(?:\w+(?:an|ese|ish)|thai|french|greek|dutch|swiss|czech"
    r"|welsh|basque|cajun|creole|nordic|baltic|arab(?:ic)?|latin|oriental|cypriot|filipino|israeli"
    r"|iraqi|yemeni|pakistani|bangladeshi|bengali|punjabi|gujarati|kashmiri|nepali|somali|uzbek"
    r"|uyghur|icelandic|argentine|tex|mex)"
)
_PART_OF_A_PLACE = re.compile(r"(?:north|south)(?:ern)?|(?:east|west)(?:ern)?|middle|sri|pan|new")
_STYLE = re.compile(r"vegan|vegetarian|halal|kosher|international|fusion|organic|gluten-free")
_COUNTABLE = re.compile(
    r"(?:.* )?(?:bagel|baguette|burger|burrito|cake|cocktail|cr[eê]pe|dessert|do(?:ugh)?nut"
    r"|dumpling|hot dog|kebab|noodle|pancake|pie|pretzel|salad|smoothie|snack|taco|waffle|wrap"
    r"|potato|sandwich|sausage)"
)
_DISH = re.compile(
    r".*(?:[^s]s|food|cuisine|cooking|fare)|(?:.* )?(?:barbecue|beef|beer|bread|breakfast|brunch"
    r"|cheese|chicken|chocolate|coffee|cream|curry|dim sum|dinner|falafel|\w*fish|fondue|gelato"
    r"|hot ?pot|juice|lunch|meat|mezz?e|paella|pasta|pho|pizza|poke|pork|ramen|rice|shawarma|soup"
    r"|steak|sushi|tea|wine|yogh?urt)"
)
# Mostly OpenStreetMap's tag values, which are no English as they stand.
_FOOD_TAGS = {
    "bakery": "baked goods",
    "bbq": "barbecue",
    "coffee shop": "coffee",
    "grill": "grilled food",
    "pastry": "pastries",
    "pizzeria": "pizza",
    "steak house": "steak",
    "steakhouse": "steak",
    "teahouse": "tea",
}
_KIND_TAGS = {
    "alcohol": "drinks shop",
    "beverages": "drinks shop",
    "biergarten": "beer garden",
    "coffee": "coffee shop",
    "confectionery": "sweet shop",
    "convenience": "convenience store",
    "fast food": "fast food restaurant",
    "fine dining": "fine dining restaurant",
    "casual dining": "casual restaurant",
    "ice cream": "ice cream shop",
    "street food": "street food stall",
}
_SAYABLE = re.compile(r"[^\W\d_][\w'’&. -]{1,39}")
_NO_ANSWER = ("yes", "no", "true", "false", "other", "any", "various")


def join_words(words: list[str]) -> str:
    if len(words) > 1 and any(" and " in word for word in words):
        return f"{join_words(words[:-1])} as well as {words[-1]}"
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def plain_words(value: str) -> str | None:
    """A kind or a food in lower case, or None if it is not one that can be said."""
    words = " ".join(value.lower().replace("_", " ").replace("&", " and ").split())
    return words if _SAYABLE.fullmatch(words) and words not in _NO_ANSWER else None


@lru_cache(maxsize=4096)
def kind_slot(kind: str) -> Slot | None:
    kinds = [plain_words(part) for part in re.split(r"[;,/]", kind) if part.strip()]
    if not kinds or None in kinds:
        return None
    said = [re.sub(r"(restaurant|pub|bar|caf[eé]|shop)s$", r"\1", k) for k in kinds if k]
    said = [_KIND_TAGS.get(k, k) for k in said]
    said = [f"{k} place" if _is_cuisine(k) or _DISH.fullmatch(k) else k for k in said]
    filler = _capitalise(join_words(said))
    return Slot("kind", "restaurant" if filler == "restaurant" else "other", filler)


@lru_cache(maxsize=4096)
def food_slot(foods: tuple[str, ...], kind: str) -> Slot | None:
    """Foods from `plain_words`, less any that the kind names: no "pizza place serving pizza"."""
    foods = tuple(food for food in foods if f" {food} " not in f" {kind.lower()} ")
    foods = tuple(dict.fromkeys(_FOOD_TAGS.get(food, food) for food in foods))
    if not foods:
        return None
    if foods == ("fast food",):
        return Slot("food", "fast")
    cuisines = [_capitalise(food) for food in foods if _is_cuisine(food)]
    # "A Thai Irish pub" and "a Thai, Lao and Malay pub" both read badly.
    if len(cuisines) == len(foods) <= 2 and kind == kind.lower():
        return Slot("food", "cuisine", join_words(cuisines))
    dishes = [_capitalise(_plural(food)) for food in foods if _is_dish(food)]
    styles = [_capitalise(food) for food in foods if not _is_dish(food)]
    if styles and dishes and len(styles) > 1:
        return Slot("food", "dish", f"{join_words(styles)} food as well as {join_words(dishes)}")
    if styles:
        dishes.insert(0, f"{join_words(styles)} food")
    return Slot("food", "dish", join_words(dishes))


def _is_cuisine(food: str) -> bool:
    last = re.split(r"[ -]", food)[-1]
    return bool(_OF_A_PLACE.fullmatch(last) or _STYLE.fullmatch(food) or food == "middle eastern")


def _is_dish(food: str) -> bool:
    return not _is_cuisine(food) and bool(_DISH.fullmatch(food) or _COUNTABLE.fullmatch(food))


def _plural(dish: str) -> str:
    if not _COUNTABLE.fullmatch(dish):
        return dish
    return dish + ("es" if dish.endswith(("ch", "potato")) else "s")


def _capitalise(phrase: str) -> str:
    def capital(word: re.Match[str]) -> str:
        proper = _OF_A_PLACE.fullmatch(word[0]) or _PART_OF_A_PLACE.fullmatch(word[0])
        return display_name(word[0]) if proper or word[0] == "bbq" else word[0]

    return re.sub(r"\w+", capital, phrase)
