import random
import time
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agendas.loading import load_agenda
from bot.chat.conversation import reply_to
from bot.chat.guide import Guide, Wishes
from bot.chat.message import FAILED
from bot.cli.startup import action_runner
from bot.context import Bot
from generation.venues.venue import Venue

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
VENUES = """\
name,kind,food,area,price,rating,family friendly,address,phone,postcode,closed
Saffron Yard,restaurant,Indian,north,cheap,5 out of 5,yes,88 Mill Road,01632 960101,rv1 2ab,
Tiffin Box,restaurant,Indian,north,cheap,2 out of 5,no,,,,
Mughal Court,restaurant,Indian,south,high,,no,3 Park Row,01632 960103,,
Masala Lane,restaurant,Indian,south,moderate,,yes,,,,
Chai Corner,cafe,Indian,City Centre,cheap,,yes,,,,
Lemongrass Wharf,restaurant,Thai,City Centre,high,,no,,,,
L'Écluse,wine bar,French,City Centre,high,,no,7 Quay Parade,,,
The Heron,pub,Danish;Seafood,south,moderate,,yes,,,,
Romantic,bar,,south,,,,,,,yes
Old Bangkok,restaurant,Thai,north,cheap,,yes,,,,yes
"""


@pytest.fixture(scope="module")
def agenda(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    (folder / "venues.csv").write_text(VENUES, encoding="utf-8")
    (folder / "agenda.yaml").write_text("name: Riverside Eats\nrestaurants: venues.csv\n")
    return load_agenda(folder / "agenda.yaml")


@pytest.fixture
def say(agenda, db):
    bot = Bot(agenda, action_runner(), db, seed=1)

    def last_answer(*messages, sender="ann", **audience):
        return [reply_to(bot, sender, message, NOW, **audience) for message in messages][-1]

    return last_answer


def held(turn):
    return {name: value for name, value in turn.slots.items() if value and name != "venue"}


@pytest.mark.parametrize(
    ("messages", "slots"),
    [
        (["cheap INDIAN food up north"], {"food": "Indian", "price": "cheap", "area": "north"}),
        (["an expensiv indain place"], {"food": "Indian", "price": "high"}),
        (["something downtown"], {"area": "City Centre"}),
        (["a pub for the kids"], {"kind": "pub", "family_friendly": "yes"}),
        (["somewhere without children"], {"family_friendly": "no"}),
        (["Thai food, the price doesn't matter"], {"food": "Thai", "price": "any"}),
        (["French food in any part of town"], {"food": "French", "area": "any"}),
        (["indian", "I don't care"], {"food": "Indian", "area": "any"}),
        (["I'm hungry", "no preference"], {"food": "any"}),
        (["indian in the north", "actually, Thai"], {"food": "Thai", "area": "north"}),
        (["Thai rather than Indian"], {"food": "Thai"}),
        (["not Indian, French"], {"food": "French"}),
        (["Welsh or Thai food"], {"food": "Thai"}),
        (["indian in the south", "not in the south"], {"food": "Indian"}),
        (["thai", "is it cheap?"], {"food": "Thai"}),
        (["thai", "something cheaper"], {"food": "Thai", "price": "moderate"}),
        (["dinner for under £15"], {"price": "cheap"}),
        (["Thai food for up to 6 people"], {"food": "Thai"}),
        (["a pub for kids under 5"], {"kind": "pub", "family_friendly": "yes"}),
        (["a pub that is not adults only"], {"kind": "pub", "family_friendly": "yes"}),
        (["some delicious food in the north"], {"area": "north"}),
        (["somewhere romantic in the north"], {"area": "north"}),
        (["Martian food"], {"food": "martian"}),
        (["a restaurant worth the trip"], {}),
        (["what do you think of French politics?"], {}),
        (["thai", "start over"], {}),
    ],
)
def test_wishes_are_held_as_the_file_spells_them(say, messages, slots):
    assert held(say(*messages)) == slots


def test_many_matches_get_a_question_and_then_the_best_rated(say):
    question = say("I'd like Indian food")
    assert question.slots["venue"] is None
    assert "Which part of town" in question.text
    offer = say("north")
    assert offer.slots["venue"] == "Saffron Yard"
    assert "Saffron Yard" in offer.text
    assert say("yes please").text == (
        "The address is 88 Mill Road and the phone number is 01632 960101."
    )


def test_anything_else_goes_through_the_matches_and_then_says_so(say):
    assert say("cheap indian in the north", "anything else?").slots["venue"] == "Tiffin Box"
    beyond = say("any others?")
    assert beyond.text.startswith("I don't know of any other cheap Indian places in the north")
    assert "alternative" in beyond.text
    assert beyond.slots["venue"] == "Chai Corner"
    assert "Saffron Yard" in say("tell me about the first one").text


def test_a_missing_cuisine_gets_none_and_a_related_alternative(say):
    turn = say("Is there a Norwegian restaurant?")
    assert turn.texts[0] == "Sorry, I don't know of any Norwegian places."
    assert turn.slots["venue"] == "The Heron"
    assert "alternative" in turn.text
    assert "alternative" in say("say it differently").text


def test_a_dead_end_names_the_wish_to_drop(say):
    assert "say “any area”" in say("something in the north", "French").text
    assert say("any area").slots["venue"] == "L'Écluse"


def test_what_is_ruled_out_is_never_offered(say):
    say("anything but Indian, in the city centre")
    offered = {say("another one").slots["venue"] for _ in range(4)}
    assert offered <= {"Lemongrass Wharf", "L'Écluse", "The Heron"}


def test_a_closed_venue_is_never_offered(say):
    assert say("cheap thai in the north").slots["venue"] == "Lemongrass Wharf"
    assert say("what about Old Bangkok?").text == "Old Bangkok has closed, according to my list."
    assert say("what do you think of it?").text == "Old Bangkok has closed, according to my list."


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("postcode of saffron yard?", "The postcode of Saffron Yard is RV1 2AB."),
        ("where is l'ecluse", "The address of L'Écluse is 7 Quay Parade."),
        ("Tiffin Box phone number", "I don't have the phone number for Tiffin Box."),
        ("is mughal corut child friendly?", "Mughal Court is not child-friendly."),
        ("what food does the heron serve", "The Heron serves Danish food and seafood."),
    ],
)
def test_details_come_from_the_record(say, message, answer):
    assert say(message).text == answer


def test_asking_for_details_passes_over_a_question(say):
    turn = say("indian food", "what's the phone number?")
    assert turn.slots["venue"] == "Saffron Yard"
    assert "01632 960101" in turn.text


def test_details_need_a_venue(say):
    assert say("what's the address?").texts[0] == "Which place do you mean?"


def test_an_unknown_venue_does_not_get_the_last_ones_details(say):
    assert "01632" not in say("cheap indian in the north", "phone number for Zorbas?").text


def test_a_description_can_be_reworded_and_shortened(say):
    first = say("describe Saffron Yard").texts[0]
    second = say("say it differently").text
    shorter = say("shorter").text
    assert first != second
    assert len(shorter) < len(second)
    assert all("Saffron Yard" in text for text in (first, second, shorter))


@pytest.mark.parametrize("word", ["Norwegian", "Zorblax", "west"])
def test_a_public_answer_repeats_no_word_that_the_file_lacks(say, word):
    for message in (f"{word} food", "why?", "anything else?", "list them", f"not {word} food"):
        assert word.lower() not in say(message, public=True).text.lower()


def test_a_public_answer_fits_and_keeps_its_venue(say):
    turn = say("cheap indian in the north", public=True, fits=lambda text: len(text) <= 100)
    assert len(turn.text) <= 100
    assert "Saffron Yard" in turn.text


JUMBLE = (
    "indian|thai|not|no|north|cheap|cheaper|pub|kids|any|area|I don't care|anything else|?|,|why"
    "|shorter|the first one|address|yes|list them|The Heron|go back|zorblax food|\0|\ud83d"
)
PHRASES = st.sampled_from(JUMBLE.split("|"))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(PHRASES, max_size=4).map(" ".join), min_size=1, max_size=4))
def test_any_jumble_gets_an_answer(say, messages):
    for message in messages:
        assert say(message).text not in ("", FAILED)


def test_a_search_of_many_venues_is_quick():
    rng = random.Random(0)
    guide = Guide(
        Venue(f"Place {n}", food=(f"food {rng.randrange(50)}",), area=f"area {rng.randrange(500)}")
        for n in range(100_000)
    )
    wishes = Wishes({"food": "food 7", "area": "area 9"})
    started = time.process_time()
    (found,) = guide.best(guide.matching(wishes), 1)
    nearest = guide.nearest(Wishes({"food": "food 7", "area": "nowhere"}))
    assert time.process_time() - started < 0.1
    assert (found.food, found.area, nearest.food) == (("food 7",), "area 9", ("food 7",))


def test_places_of_unknown_cuisine_are_not_listed_as_the_one_wished_for(db, tmp_path):
    (tmp_path / "venues.csv").write_text("name,food,area\nFig Tree,,north\nSiam Two,Thai,south\n")
    (tmp_path / "agenda.yaml").write_text("name: Sparse\nrestaurants: venues.csv\n")
    bot = Bot(load_agenda(tmp_path / "agenda.yaml"), action_runner(), db, seed=1)
    reply_to(bot, "ann", "thai food in the north", NOW)
    turn = reply_to(bot, "ann", "what cuisines are there?", NOW)
    assert turn.texts[0] == "Sorry, I don't know of any Thai places in the north of town."
