import random

import pytest

from generation.sclstm.restaurants.awkward import is_awkward, without_tautology
from generation.sclstm.restaurants.fallback import fallback_tokens
from generation.sclstm.restaurants.patterns import GUARD
from generation.sclstm.restaurants.phrasebook import Phrasebook
from generation.sclstm.text import tokenise
from generation.venues.facts import facts_of
from generation.venues.venue import Venue

SLOTS = facts_of(Venue("Zed", price="under £9", rating="high", family_friendly=False)).slots
GOOD = "<name> costs less than <price:under> . it has a high rating but is not kid friendly ."


def test_a_right_text_passes():
    assert GUARD.faults(SLOTS, tokenise(GOOD)) == []
    assert GUARD.faults(SLOTS, fallback_tokens(SLOTS)) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("is not kid", "is kid", "missing family:no"),
        ("high rating", "low rating", "added rating:low"),
        ("<name>", "it", "missing name"),
        ("it has", "<name> has", "repeated name"),
        ("costs", "near <near> costs", "added near"),
        ("costs", "by the river costs", "added area:riverside"),
        ("it has", "it is highly rated , has", "repeated rating:high"),
        ("less than", "more than", "says 'more than '"),
        ("has a high", "has not a high", "says 'not'"),
        ("friendly .", "friendly and", "unfinished"),
    ],
)
def test_each_kind_of_fault_is_caught(old, new, fault):
    assert fault in GUARD.faults(SLOTS, tokenise(GOOD.replace(old, new)))


@pytest.mark.parametrize(
    ("text", "awkward"),
    [
        ("<name> is a cheap <kind:other> at <area:address> . it is kid friendly .", False),
        ("<name> is a cheap <kind:other> at <area:address> , it is kid friendly .", True),
        ("for a cheap <kind:other> at <area:address> , try <name> .", True),
        ("<name> is a <kind:other> near <near> that serves <food:dish> .", True),
        ("there is a <kind:other> near <near> , <name> may suit you .", True),
        ("<name> is cheap . it serves fast food , has a high rating .", True),
        ("<name> is a <kind:other> with a high rating and low prices .", False),
        ("<name> is a <kind:other> with a high rating and welcomes kids .", True),
        ("<name> is cheap . it has a menu and has a bar .", True),
    ],
)
def test_true_but_awkward_texts_are_told_from_good_ones(text, awkward):
    assert is_awkward(SLOTS, tokenise(text)) == awkward


def test_a_name_that_gives_the_kind_is_not_echoed():
    bare = facts_of(Venue("Corner Café", "cafe", area="Soho")).slots
    assert [slot.attribute for slot in without_tautology(bare)] == ["name", "area"]
    cheap = facts_of(Venue("Corner Café", "cafe", price="cheap")).slots
    assert without_tautology(cheap) == cheap
    assert is_awkward(cheap, tokenise("<name> is a <kind:other> . it is cheap ."))
    assert not is_awkward(cheap, tokenise("<name> is a cheap <kind:other> ."))


BOOK = Phrasebook("""
OPENING:
    <name> is (9* here | there) .
    [+near] <name> is near <near> .
FOLLOW_UP:
    [-near] it is cheap [price:cheap] .
""")


def test_the_phrasebook_says_every_feature_or_gives_up():
    rng = random.Random(0)
    texts = [" ".join(BOOK.draw(["name", "price:cheap"], rng)) for _ in range(200)]
    assert set(texts) == {"<name> is here . it is cheap .", "<name> is there . it is cheap ."}
    assert 165 < texts.count("<name> is here . it is cheap .") < 195
    assert BOOK.draw(["name", "price:cheap", "near"], rng) is None


def test_the_phrasebook_lists_a_rules_wordings():
    wordings = BOOK.all_wordings("OPENING", frozenset(["name", "near"]), ["near"])
    assert wordings == [("<name>", "is", "near", "<near>", ".")]
