"""Annotation, the three stories and the decoder, on treebanks small enough to work out by hand."""

import random
from collections import Counter

import pytest

from generation.grammar.annotation import Projection
from generation.grammar.corpus import Line
from generation.grammar.decoder import Decoder, Grammar, Search
from generation.grammar.induction import examples
from generation.grammar.rules import Example, Rule, RuleTable
from generation.grammar.stories import BASE, LEX, RR, STORIES
from generation.grammar.surface import realise
from generation.grammar.treebank import TreebankSentiment, phrases_of
from generation.grammar.trigrams import Trigrams
from tests.generation.grammar_parses import parse

WIFE, FILM = "The good wife won.", "An awful film ended."
ONE_PATH = Search(roots=1, branching=1, width=1, depth=30)


def neutral(words):
    return 0


def tree_of(text, sentiment=neutral):
    return Projection(parse(text), sentiment).tree()


def decoder_of(story, trees, search=ONE_PATH, **options):
    return Decoder(Grammar(story, RuleTable.induce(story, trees)), search, **options)


def said(decoder, sentiment=0, times=300):
    rng = random.Random(0)
    trees = (tree for _ in range(times) for tree in decoder.forest(sentiment, rng))
    return Counter(realise(tree.words(), "coal", False) for tree in trees if tree.is_complete)


def said_by_voice(story, *lines, sentiment=1):
    trees = [example for line in lines for example in examples(line, parse(line.text))]
    return set(said(decoder_of(story, trees), sentiment))


def test_every_node_has_a_category_a_sentiment_a_relation_and_a_head():
    assert tree_of(WIFE, lambda words: int("good" in words)).render().splitlines() == [
        "S[+1, root, won]",
        "├─ NP[+1, nsubj, wife]",
        "│  ├─ dt[0, det, the]",
        "│  └─ NX[+1, hd, wife]",
        "│     ├─ jj[+1, amod, good]",
        "│     └─ nn[0, hd, wife]",
        "└─ vbd[0, hd, won]",
    ]


@pytest.mark.parametrize(
    ("story", "context", "outcome"),
    [
        (BASE, "SYN NP 0", "left NX 0 dt 0"),
        (BASE, "LEX jj 0", "good"),
        (LEX, "HEAD NP 0 wife", "left NX 0"),
        (LEX, "MOD NP 0 wife left NX 0", "dt 0"),
        (LEX, "LEX NX 0 wife nn jj 0", "good"),
        (RR, "PROJ NP 0 nsubj", "amod,det,hd"),
        (RR, "CONF NP 0 amod,det,hd", "left det amod,hd"),
        (RR, "REAL-C NP 0 det", "dt 0"),
        (RR, "REAL-L NP wife det dt 0", "the"),
    ],
)
def test_the_rules_of_the_papers_figure_2(story, context, outcome):
    assert RuleTable.induce(story, [Example(tree_of(WIFE))])[context] == [Rule(outcome, "", 1)]


def test_the_frequency_cap_drops_rare_rules():
    trees = [Example(tree_of(text)) for text in (WIFE, WIFE, FILM)]
    assert RuleTable.induce(BASE, trees, cap=2)["LEX jj 0"] == [Rule("good", "", 2)]


def test_base_picks_words_freely_while_heads_bind_the_others():
    trees = [Example(tree_of(text)) for text in (WIFE, FILM)]
    assert len(said(decoder_of(BASE, trees))) == 2**4
    for story in (LEX, RR):
        assert set(said(decoder_of(story, trees))) == {"The good wife won", "An awful film ended"}


def test_rules_are_drawn_by_their_frequency():
    trees = [Example(tree_of(text)) for text in (WIFE, WIFE, WIFE, FILM)]
    assert 200 < said(decoder_of(LEX, trees))["The good wife won"] < 250


def test_the_root_follows_the_sentiment_asked_for():
    trees = [Example(tree_of(WIFE, lambda _: 1)), Example(tree_of(FILM, lambda _: -2))]
    decoder = decoder_of(RR, trees)
    assert set(said(decoder, -2)) == {"An awful film ended"}
    assert not said(decoder, 2)


def test_equation_5_weighs_roots_by_their_topic_words():
    trees = [Example(tree_of(text)) for text in (WIFE, FILM)]
    weights = {"film": 0.06, "ended": 0.03, "wife": 0.01}
    assert 255 < said(decoder_of(RR, trees, topic_words=weights))["An awful film ended"] < 285


def test_the_depth_limit_leaves_a_tree_incomplete():
    trees = [Example(tree_of(WIFE))]
    for depth, is_complete in ((3, False), (4, True)):
        (tree,) = decoder_of(LEX, trees, Search(depth=depth)).forest(0, random.Random(0))
        assert tree.is_complete is is_complete


def test_a_narrow_beam_keeps_the_likeliest_derivation():
    trees = [Example(tree_of(text)) for text in (WIFE, WIFE, FILM)]
    decoder = decoder_of(BASE, trees, Search(roots=1, branching=40, width=1))
    assert set(said(decoder, times=10)) == {"The good wife won"}


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_a_voice_recombines_at_its_joints_and_nowhere_else(story):
    lines = "Good to see X doing well.", "We're glad to see X on the up. Long may it continue."
    assert said_by_voice(story, *(Line(text, 1, ()) for text in lines)) == {
        f"{frame} to see coal {phrase}.{sequel}"
        for frame in ("Good", "We're glad")
        for phrase in ("doing well", "on the up")
        for sequel in ("", " Long may it continue.")
    }


def test_what_someone_else_wants_to_see_is_no_joint():
    lines = "Bad news for anyone who wants to see limits on X.", "Sorry to see X in trouble."
    texts = said_by_voice(LEX, *(Line(text, -1, ()) for text in lines), sentiment=-1)
    assert texts == {line.replace("X", "coal") for line in lines}


def test_an_operators_unfamiliar_frame_stays_whole():
    lines = "We'd hate to see X banned.", "We'd love to see X thrive."
    own = (Line(text, 0, (), is_own=True) for text in lines)
    assert said_by_voice(LEX, *own, sentiment=0) == {line.replace("X", "coal") for line in lines}


def test_only_base_moves_an_adjective_to_another_noun():
    lines = [Line(text, 1, ()) for text in ("Good news for X.", "What a welcome result for X.")]
    assert "Welcome news for coal." in said_by_voice(BASE, *lines)
    assert "Welcome news for coal." not in said_by_voice(LEX, *lines)


def test_a_word_for_an_event_licenses_its_sentence_for_that_event_alone():
    text = "What a welcome result for X."
    (example,) = examples(Line(text, 1, ("for", "side")), parse(text))
    assert example.licence == "for side result"


@pytest.mark.parametrize(
    ("topic", "plural", "text"),
    [
        ("cycling", False, "Cycling deserves its place."),
        ("ID cards", True, "ID cards deserve their place."),
        ("eBay", False, "eBay deserves its place."),
    ],
)
def test_words_agree_with_the_topic(topic, plural, text):
    assert realise([t.word for t in parse("X deserves [its] place.")], topic, plural) == text


def test_trigram_probabilities_are_witten_bell():
    model = Trigrams.train([["a", "b"]])
    unigram = (1 + 3 / 100_000) / 6
    each = (1 + (1 + unigram) / 2) / 2
    assert 2.718281828 ** model.per_word(["a", "b"]) == pytest.approx(each)
    assert model.per_word(["b", "a"]) < model.per_word(["a", "b"])


def test_sentiment_is_learnt_from_every_node_of_a_treebank(tmp_path):
    assert list(phrases_of("(3 (2 a) (4 joy))")) == [(("a",), 0), (("joy",), 2), (("a", "joy"), 1)]
    path = tmp_path / "trees.txt"
    nouns = [f"n{number}" for number in range(20)]
    path.write_text("".join(f"(4 (4 fine) (2 {n}))\n(0 (0 vile) (2 {n}))\n" for n in nouns))
    sentiment = TreebankSentiment.fit(path)
    assert [sentiment(words) for words in (["Fine", "day"], ["day"], ["vile"])] == [2, 0, -2]
