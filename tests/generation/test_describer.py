import itertools
import random

import pytest

from generation.errors import GenerationError
from generation.meaning import parse_mr
from generation.sclstm.describer import Describer
from generation.sclstm.evaluation.slot_errors import slot_errors
from generation.sclstm.styles import Controls, Style
from generation.sclstm.text import sentences, tokenise
from generation.venues.venue import Venue

ZED = Venue("Zed", "pub", ("Thai",), "riverside", "cheap", "4.5/5", True, "The Mill")
MRS = [
    ", ".join(filter(None, ["name[Zed]", *parts]))
    for parts in itertools.product(
        ["eatType[pub], food[Fast food]", "eatType[restaurant], food[Italian], near[Ranch]"],
        ["priceRange[high]", "priceRange[less than £20], area[riverside]", ""],
        ["customer rating[low]", "customer rating[5 out of 5], area[riverside]", ""],
        ["familyFriendly[no]", "familyFriendly[yes]"],
    )
]


@pytest.fixture(scope="module")
def describer():
    return Describer.load()


def texts(describer, venue, count=20, **options):
    descriptions = list(describer.describe_many([venue] * count, random.Random(0), **options))
    assert not any(d.fallback or d.unsaid for d in descriptions)
    return [description.text for description in descriptions]


@pytest.mark.parametrize("style", Style)
def test_every_system_is_right_by_the_independent_count(describer, style):
    descriptions = list(describer.describe_many(MRS, random.Random(0), style))
    assert [
        d.text for mr, d in zip(MRS, descriptions, strict=True) if slot_errors(parse_mr(mr), d.text)
    ] == []
    assert not any(description.fallback for description in descriptions)


def test_varied_varies_with_the_seed_and_plain_does_not(describer):
    assert texts(describer, ZED) == texts(describer, ZED)
    assert len(set(texts(describer, ZED))) >= 18
    assert len({describer.describe(ZED, random.Random(seed), "plain").text for seed in (1, 2)}) == 1


def test_real_values_come_through_once(describer):
    venue = Venue(
        "Riverside Pub", "wine_bar", "ethiopian", "north", "$15-25", "4,5/5", near="L'Étoile"
    )
    for text in texts(describer, venue):
        for words in (
            "Riverside Pub",
            "wine bar",
            "Ethiopian",
            "in the north",
            "$15-25",
            "4.5 out of 5",
            "L'Étoile",
        ):
            assert text.replace("In the", "in the").count(words) == 1
        assert "a Ethiopian" not in text.replace("A ", "a ")
        assert "river" not in text


def test_a_name_alone_is_enough(describer):
    assert "eBar is a place to eat." in texts(describer, Venue("eBar"))


def test_a_poorly_rated_venue_is_never_recommended(describer):
    words = set(
        tokenise(" ".join(texts(describer, Venue("Zed", "pub", rating="1/5"), 100)).lower())
    )
    assert not words & {"try", "visit", "consider", "impressive", "boasts"}


def test_controls_are_followed(describer):
    assert all(t.startswith("There ") for t in texts(describer, ZED, controls=Controls("There")))
    assert all(t.startswith("Zed") for t in texts(describer, ZED, controls=Controls("name")))
    three = texts(describer, ZED, controls=Controls(sentences=3, formulations=("inexpensive",)))
    assert all(len(sentences(tokenise(t))) == 3 and "inexpensive" in t for t in three)


def test_controls_that_cannot_be_followed_are_reported(describer):
    description = describer.describe(Venue("Zed"), random.Random(0), controls=Controls(sentences=4))
    assert description.unsaid == ("no good text follows the controls",)
    with pytest.raises(GenerationError, match=r"no control 'banana'\. It has: .*name"):
        describer.describe(ZED, random.Random(0), controls=Controls("banana"))


def test_it_can_say_it_differently(describer):
    [plain] = texts(describer, ZED, 1, style="plain")
    assert texts(describer, ZED, 1, style="plain", avoid=[plain]) != [plain]


@pytest.mark.parametrize("limit", [130, 80, 30])
def test_facts_are_left_out_to_fit_and_reported(describer, limit):
    description = describer.describe(ZED, random.Random(0), max_length=limit)
    assert len(description.text) <= limit
    for attribute, words in [("near", "The Mill"), ("rating", "4.5"), ("food", "Thai")]:
        note = f"the {attribute} is left out for lack of room"
        assert (words in description.text) != (note in description.unsaid)


def test_the_fallback_serves_when_no_candidate_passes(describer, monkeypatch):
    monkeypatch.setattr(describer.model.generator, "decode", lambda rows, *_: [[3]] * len(rows))
    description = describer.describe(Venue("Zed", "inn", price="cheap"), random.Random(0))
    assert (description.text, description.fallback) == ("Zed is an inn. It is cheap.", True)


def test_the_command_describes_an_mr_or_a_file(kibitz, tmp_path):
    ran = kibitz("describe", "name[zed], eatType[pub], wifi[yes]", "--style", "plain")
    assert ran.out == "Zed is a pub.\n"
    assert "Zed: wifi[yes] cannot be said" in ran.err

    path = tmp_path / "venues.csv"
    path.write_text("name;price\nb;$$\n;cheap\nA;12\n")
    ran = kibitz("describe", "--from", path, "--json", "--seed", 1)
    assert [record["name"] for record in ran.records] == ["B", "A"]
    assert "line 3: skipped" in ran.err
    assert ran.err.count("the price '12' cannot be said") == 1


def test_the_command_names_the_cause_of_a_bad_mr(kibitz):
    assert "It has no name" in kibitz("describe", "food[Thai]", code=1).err
    assert "Expected attribute[value]" in kibitz("describe", "a nice pub", code=1).err
