import pytest

from generation.sclstm.restaurants.fallback import fallback_tokens
from generation.sclstm.text import article, realise
from generation.venues.facts import facts_of
from generation.venues.venue import Venue


def say(name="Zed", **values):
    slots, unsaid = facts_of(Venue(name, **values))
    assert not unsaid
    return realise(fallback_tokens(slots), slots)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("the cow and the moon", "The Cow and the Moon"),
        ("l'étoile", "L'Étoile"),
        ("nando's bbq-house", "Nando's BBQ-House"),
        ("mr lee's dj bar", "Mr Lee's DJ Bar"),
        ("eBar", "eBar"),
        ("YO! sushi", "YO! sushi"),
        ("<near>", "<Near>"),
    ],
)
def test_only_a_lower_case_name_gets_capitals(name, shown):
    assert say(name) == f"{shown} is a place to eat."


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"kind": "Wine Bar"}, "is a wine bar."),
        ({"kind": "ice_cream"}, "is an ice cream shop."),
        ({"kind": "irish pub", "food": "thai"}, "is an Irish pub. It serves Thai food."),
        ({"kind": "pizza place", "food": "pizza"}, "is a pizza place."),
        ({"food": ("swedish", "middle_eastern")}, "serves Swedish and Middle Eastern food."),
        ({"kind": "cafe", "food": "coffee_shop"}, "is a coffee shop."),
        ({"food": "vegetarian"}, "serves vegetarian food."),
        ({"food": "Seafood"}, "serves seafood."),
        ({"food": ("burger", "sandwich", "tapas")}, "serves burgers, sandwiches and tapas."),
        ({"food": ("pizza", "italian")}, "serves Italian food and pizza."),
        ({"area": "north"}, "in the north of town."),
        ({"area": "the North"}, "in the North."),
        ({"area": "old town"}, "in the Old Town."),
        ({"area": "Soho", "address": "3 Elm Row"}, "eat in Soho."),
        ({"address": "3 elm row"}, "at 3 Elm Row."),
        ({"address": "Elm Row"}, "on Elm Row."),
        ({"near": "station"}, "near the station."),
        ({"near": "Ale & Co."}, "near Ale & Co."),
        ({"price": "$15-25"}, "prices of $15-25."),
        ({"price": "12,50 €"}, "prices of 12.50 €."),
        ({"price": "under ¥1,200"}, "prices under ¥1,200."),
        ({"price": "£30+"}, "prices of £30 or more."),
        ({"price": "about CHF 40 pp"}, "prices of around CHF 40 per person."),
        ({"price": "$$"}, "is moderately priced."),
        ({"rating": "4,5/5"}, "is rated 4.5 out of 5."),
        ({"rating": "★★★★☆"}, "is rated 4 stars."),
        ({"rating": "Average"}, "has an average rating."),
    ],
)
def test_real_values_are_put_in_good_english(values, words):
    assert say(**values).endswith(words)


@pytest.mark.parametrize(
    "values", [{"price": "15-25"}, {"rating": "7 out of 5"}, {"food": "???"}, {"kind": "yes"}]
)
def test_a_value_that_cannot_be_said_is_reported(values):
    slots, [message] = facts_of(Venue("Zed", **values))
    assert [slot.attribute for slot in slots] == ["name"]
    assert repr(*values.values()) in message


def test_articles_go_by_sound():
    words = ["Italian", "European", "Ukrainian", "Umbrian", "Émirati", "honest", "Uzbek", "Thai"]
    assert [word for word in words if article(word) == "an"] == [
        "Italian",
        "Umbrian",
        "Émirati",
        "honest",
        "Uzbek",
    ]


def test_price_bands():
    bands = {"low": "cheap", "less than £20": "cheap", "£20-25": "moderate", "€€€": "expensive"}
    bands |= {"more than £30": "expensive", "under £60": None, "¥900": None, "ask": None}
    assert {price: Venue("Zed", price=price).price_band for price in bands} == bands


def test_poor_ratings():
    ratings = ["low", "1 out of 5", "2,5", "4/10", "40%", "3 out of 5", "4", "average", "?", None]
    assert [r for r in ratings if Venue("Zed", rating=r).poorly_rated] == ratings[:5]
