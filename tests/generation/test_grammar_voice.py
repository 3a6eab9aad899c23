"""The bundled voice, and the checks that stand between it and a post."""

import random
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product

import pytest

from agendas import content
from bot.evaluation.opinions import variety
from generation.errors import GenerationError
from generation.grammar import checks
from generation.grammar.conditions import EVENTS, GROUPS, REGISTERS, SORTS
from generation.grammar.corpus import read_corpus
from generation.grammar.occasion import Occasion
from generation.grammar.request import OpinionRequest
from generation.grammar.surface import realise, sentences_of
from generation.grammar.voice import Voice

CYCLING = OpinionRequest("cycling", "cause", False, 1, 1, "Something changed\nIt did.")
TEAM = replace(CYCLING, topic="Avon", kind="team", plural=True)
KINDS = ("cause", "team", "organisation", "product", "person")
MATCH = "The striker scored twice in the league match, to the joy of the coach."


@pytest.fixture(scope="module")
def voice():
    return Voice.load()


def many(voice, request, count=20, **changes):
    rng = random.Random(0)
    return [voice.write(replace(request, **changes), rng).text for _ in range(count)]


def every(voice, request, seeds=1, **changes):
    """Each candidate that passes the checks, however little the critic likes it."""
    request = replace(request, **changes)
    texts = [o.text for seed in range(seeds) for o in voice.ranked(request, random.Random(seed))]
    assert texts
    return texts


def holds(request=CYCLING, **changes):
    return Occasion(replace(request, **changes)).holds


@pytest.mark.parametrize("grammar", ["base", "lex", "rr"])
def test_every_case_of_every_kind_has_a_whole_opinion(grammar):
    voice, rng = Voice.load(grammar=grammar), random.Random(0)
    for kind, stance, news in product(KINDS, (2, 1, -1, -2), (1, 0, -1)):
        request = replace(CYCLING, topic="Zed", kind=kind, stance=stance, sentiment=stance * news)
        opinion = voice.write(request, rng)
        assert opinion.tree.is_complete
        assert opinion.tree.label.sentiment in (request.sentiment, int(request.sentiment / 2))
        assert re.fullmatch(r"[A-Z][\w ,.:;!?'-]+[.!]", opinion.text)
        assert opinion.text.count("Zed") == 1


def test_the_bundled_grammar_was_induced_from_the_present_corpus(voice):
    for line in read_corpus():
        words = re.findall(r"(?<= )[a-z]+ [a-z]+ [a-z]+(?= )", line.text.partition("X")[0])
        assert all(voice.trigrams.knows(*w.split()) for w in words), line.text


def test_a_seed_repeats_the_wording(voice):
    assert many(voice, CYCLING, 5) == many(Voice.load(), CYCLING, 5)


def test_opinions_are_varied_and_mostly_new(voice):
    measured = variety(voice, CYCLING, 150, random.Random(0))
    assert measured.distinct > 0.95
    assert measured.new > 0.6


def test_a_chat_refers_to_no_news(voice):
    for stance in (2, -1):
        for text in every(voice, CYCLING, story="", stance=stance, sentiment=stance):
            assert not re.search(r"\b(this|news|story|today|here to read)\b", text, re.I), text


def test_an_unsure_reading_passes_no_verdict_on_the_news(voice):
    for text in every(voice, CYCLING, sentiment=0):
        assert not re.search(r"\b(good|bad|welcome|sad) news|\b(glad|sorry) to hear", text, re.I)


def test_a_player_is_never_called_it(voice):
    for stance, sentiment in product((1, -1), (1, 0, -1)):
        changes = {"topic": "Ann Lee", "kind": "person", "stance": stance, "sentiment": sentiment}
        for text in every(voice, CYCLING, story=MATCH, event="preview", **changes):
            assert not re.search(r"\bits\b|behind it\b", text), text


def test_a_plural_topic_takes_plural_verbs(voice):
    for stance, sentiment in ((1, 0), (-1, 0), (1, -1)):
        changes = {"topic": "ID cards", "plural": True, "stance": stance, "sentiment": sentiment}
        for text in every(voice, CYCLING, **changes):
            assert not re.search(r"(^|[.,:] |think |hope )ID cards (is|has|\w+s)\b", text), text
            assert "less ID cards" not in text


@pytest.mark.parametrize(
    ("topic", "kind"),
    [("the minimum wage", "cause"), ("Avon", "team"), ("cyclists", "cause"), ("Brexit", "cause")],
)
def test_only_a_bare_cause_can_be_had_more_or_less_of(topic, kind):
    occasion = Occasion(replace(CYCLING, topic=topic, kind=kind))
    assert occasion.weigh("for cause bare") == 0
    assert Occasion(CYCLING).weigh("for cause bare") > 0


def test_reasons_need_the_whole_name_of_their_family():
    def has_reasons(topic):
        return "fossil" in Occasion(replace(CYCLING, topic=topic)).holds

    assert has_reasons("coal") and has_reasons("the oil industry")
    assert not has_reasons("olive oil") and not has_reasons("a coal ban")


def test_the_voice_knows_every_event_that_the_reader_names():
    assert {*content.EVENTS, content.COMMENT} - set(EVENTS) == {"other"}


@pytest.mark.parametrize("topic", ["libraries", "spam", "Brexit", "tourism", "phones", "coal"])
def test_every_sort_of_cause_has_wording_for_every_side(voice, topic):
    rng = random.Random(0)
    for event, stance, news in product(("", "comment", "fault", "jobs"), (2, -1), (1, 0, -1)):
        asked = replace(CYCLING, topic=topic, event=event, stance=stance, sentiment=stance * news)
        assert voice.write(asked, rng), asked


def test_every_event_has_wording_for_every_side(voice):
    rng = random.Random(0)
    for event, request, stance, news in product(EVENTS, (CYCLING, TEAM), (2, -1), (1, 0, -1)):
        asked = replace(request, event=event, stance=stance, sentiment=stance * news)
        assert voice.write(asked, rng), asked


@pytest.mark.parametrize(
    ("event", "story", "detail", "expected"),
    [
        ("curb", "City bans coal\nFrom May.", "ban", True),
        ("curb", "City limits coal\nFrom May.", "ban", False),
        ("rollback", "City lifts ban on coal\nFrom May.", "ban", False),
        ("decision", "Lane approved\nCouncillors voted for it.", "vote", True),
        ("decision", "Lane approved\nThe mayor signed it off.", "vote", False),
        ("delay", "Show dropped\nIt will not return.", "delay", False),
        ("delay", "Show postponed\nIt opens in May.", "delay", True),
        ("result", "Avon held to a draw\nIt ended level.", "result", False),
        ("result", "Avon take bronze\nThey came third.", "result", False),
        ("closure", "Mine to close\nThe firm will cut 300 jobs.", "hardship", True),
    ],
)
def test_a_detail_needs_the_storys_own_words(event, story, detail, expected):
    assert (detail in holds(story=story, event=event)) is expected


def test_a_ban_is_no_event_when_it_is_the_topic():
    assert "ban" not in holds(topic="the travel ban", story="Travel ban begins", event="curb")


def test_a_win_is_spoken_of_only_when_there_was_one(voice):
    def wins(event):
        texts = every(voice, TEAM, story=MATCH, event=event)
        return sum(bool(re.search(r"\b(win|victory|result)\b", t)) for t in texts)

    assert wins("result") > 35
    assert wins("") == wins("signing") == 0


def test_an_argument_is_not_called_news(voice):
    for text in every(voice, CYCLING, sentiment=-1, event="remarks"):
        assert not re.search(r"\b(news|development|sign)\b", text), text


@pytest.mark.parametrize(
    ("topic", "kind", "event", "sort"),
    [
        ("spam", "cause", "", "scourge"),
        ("doping in sport", "cause", "", "scourge"),
        ("free software", "cause", "", "cause"),
        ("the smoking ban", "cause", "", "measure"),
        ("the fight against fraud", "cause", "", "measure"),
        ("the oil industry", "organisation", "", "sector"),
        ("Brill", "organisation", "earnings", "organisation"),
        ("Brill", "organisation", "result", "side"),
        ("Egyptian football", "cause", "result", "side"),
    ],
)
def test_a_topic_has_one_sort(topic, kind, event, sort):
    assert holds(topic=topic, kind=kind, event=event) & set(SORTS) == {sort}


def test_the_topic_model_settles_the_register():
    request = replace(CYCLING, story="Something changed\nThe minister said so.")
    assert "policy" not in Occasion(request).holds
    assert "policy" in Occasion(replace(request, topic_words={"law": 0.3, "bus": 0.7})).holds


def test_nobody_gloats_over_an_injury_or_lost_jobs(voice):
    hurt = f"Avon captain ruled out\nHe has a knee injury. {MATCH}"
    for event in ("injury", ""):
        for text in every(voice, TEAM, story=hurt, event=event, stance=-2, sentiment=2):
            assert re.search(r"injur|recover", text), text
    for text in every(voice, CYCLING, story="Pit shuts\nIt will cut 300 jobs.", stance=-1):
        assert re.search(r"people|workers|affected|livelihoods|jobs|those facing", text), text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("stance", [2, -2])
def test_nobody_cheers_a_story_of_harm_that_helps_their_side(voice, kind, stance):
    request = replace(CYCLING, topic="Zed", kind=kind, stance=stance, sentiment=2, event="figures")
    cheers = r"good (news|to)|great(?! deal)|welcome|glad|happy|pleased|encouraging"
    cheer = re.compile(rf"\b({cheers})\b", re.I)
    assert any(map(cheer.search, every(voice, request)))
    assert not any(map(cheer.search, every(voice, request, gravity="harm")))


def test_a_serious_story_gets_no_breezy_word(voice):
    breezy = re.compile(r"\b(interesting|nice|fun|shame|pity|fingers)\b", re.I)
    for sentiment in (1, 0, -1):
        match = replace(TEAM, sentiment=sentiment, event="result", role="pending")
        assert any(map(breezy.search, every(voice, match, seeds=5)))
        serious = every(voice, match, seeds=5, gravity="serious")
        assert not any(map(breezy.search, serious))


def test_a_tentative_reading_claims_no_win_and_no_good_news(voice):
    for text in every(voice, TEAM, story=MATCH, event="result", is_tentative=True):
        assert not re.search(r"\b(win|victory|result|news)\b", text), text


@pytest.mark.parametrize("gravity", ["ordinary", "serious", "harm"])
def test_every_gravity_and_certainty_has_wording_for_every_sort(voice, gravity):
    rng = random.Random(0)
    topics = [*(("Zed", kind) for kind in KINDS), *(("spam", "cause"), ("Brexit", "cause"))]
    topics += [(name, "cause") for name in ("libraries", "tourism", "phones", "geology")]
    for (topic, kind), stance, news, doubt in product(topics, (2, -1), (1, 0, -1), (True, False)):
        asked = OpinionRequest(topic, kind, False, stance, stance * news, CYCLING.story)
        assert voice.write(replace(asked, gravity=gravity, is_tentative=doubt), rng), asked


def test_every_register_has_words_of_its_own():
    assert set(REGISTERS) <= {condition for line in read_corpus() for condition in line.conditions}


def test_an_old_opinion_is_said_again_only_when_there_is_no_other(voice):
    hurt = replace(TEAM, story="Captain ruled out", event="injury", stance=-1)
    said = every(voice, hurt)
    padding = [f"Opinion {n}." for n in range(50)]
    assert voice.write(replace(hurt, recent=said), random.Random(0)) is None
    assert voice.write(replace(hurt, recent=padding + said), random.Random(0)).text in said
    assert many(voice, hurt, 1, recent=padding + said[1:]) == said[:1]


def test_a_group_of_people_is_supported_but_never_opposed(voice):
    request = replace(CYCLING, topic="refugees", plural=True)
    assert all("refugees" in text.lower() for text in every(voice, request))
    assert voice.write(replace(request, stance=-2), random.Random(0)) is None


def test_strong_words_wait_for_a_story_that_settles_something():
    strong = replace(TEAM, stance=2, sentiment=-2)
    remark = Occasion(replace(strong, event="remarks"))
    defeat = Occasion(replace(strong, event="result"))
    assert (remark.sentiment, remark.weigh("for strong")) == (-1, 0)
    assert defeat.sentiment == -2 and defeat.weigh("for strong") > defeat.weigh("for")


def test_recent_opinions_lend_no_sentence(voice):
    rng, recent = random.Random(0), []
    for _ in range(40):
        text = voice.write(replace(CYCLING, recent=recent), rng).text
        assert not {s for old in recent[:12] for s in sentences_of(old)} & set(sentences_of(text))
        recent.insert(0, text)


def test_a_sentence_that_starts_with_the_topic_is_remembered():
    repeats = checks.Repeats([*(f"Opinion {n}." for n in range(60)), "Coal must go."], "coal")
    assert repeats.staleness("Good. Coal must go.") > repeats.staleness("Good. Coal should go.")


@pytest.mark.parametrize(
    ("topic", "text", "said"),
    [
        ("Ann Lee Jr.", "we back X .", "We back Ann Lee Jr."),
        ("Yahoo!", "we back X .", "We back Yahoo!"),
        ("Star Wars", "X 's day .", "Star Wars' day."),
        ("Airbus", "X 's day .", "Airbus's day."),
        ("Jo's", "X 's day .", "Jo's day."),
        ("athletics", "X 's day .", "Athletics' day."),
    ],
)
def test_a_name_keeps_its_own_stop_or_apostrophe(topic, text, said):
    assert realise(text.split(), topic, plural=False) == said


def test_any_plural_in_s_takes_a_bare_apostrophe():
    assert realise(["X", "'s", "day", "."], "taxis", plural=True) == "Taxis' day."


def test_a_tight_limit_gets_shorter_parts_or_nothing(voice):
    assert all(len(t) <= 45 and t[-1] in ".!" for t in many(voice, CYCLING, 20, max_length=45))
    assert voice.write(replace(CYCLING, max_length=10), random.Random(0)) is None


@pytest.mark.parametrize(
    ("check", "text", "fault"),
    [
        (lambda w: checks.stance(w, 1), "X is a disgrace .", "takes the other side"),
        (lambda w: checks.stance(w, -1), "sad news for X .", "takes the other side"),
        (lambda w: checks.stance(w, -1), "a setback for X is welcome .", None),
        (checks.civility, "only idiots like X .", "is uncivil"),
        (checks.self_contained, "X rose 40 % .", "gives a number"),
        (checks.self_contained, "Patel likes X .", "names someone or something"),
        (checks.self_contained, "I rode for X .", "tells of someone's own experience"),
        (lambda w: checks.grounding(w, {"story"}), "what a win for X .", "presupposes"),
        (lambda w: checks.grounding(w, {"result"}), "what a win for X .", None),
        (lambda w: checks.echoes([w[:3], w[3:]]), "glad of X . we 're glad", "repeats itself"),
    ],
)
def test_each_check_names_its_fault(check, text, fault):
    found = check(text.split())
    assert found is None if fault is None else found.startswith(fault)


def test_a_missing_or_damaged_voice_says_what_to_do(tmp_path):
    with pytest.raises(GenerationError, match=r"no voice in .*kibitz train voice"):
        Voice.load(tmp_path / "nowhere")
    (tmp_path / "lex.json.gz").write_text("not a voice")
    with pytest.raises(GenerationError, match="cannot be read as a voice"):
        Voice.load(tmp_path)


def test_writing_needs_no_heavy_library():
    code = "import sys, generation.grammar.voice as v; v.Voice.load(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "generation.grammar.voice" in loaded
    assert not {"torch", "spacy"} & set(loaded.split())


def test_a_politician_is_no_player_however_sporting_the_story():
    person = replace(CYCLING, topic="Ann Lee", kind="person", story=MATCH)
    assert "side" in holds(person)
    assert "side" not in holds(person, event="election")
    assert "side" not in Occasion(person, seems="figure").holds


def test_only_a_chat_states_the_stance_without_turning_to_a_story(voice):
    def is_bare_pledge(text):
        return bool(re.fullmatch(r"We're (?!.*this)[\w ]*(behind|supporters of) cycling\.", text))

    assert any(map(is_bare_pledge, every(voice, CYCLING, sentiment=0, story="")))
    assert not any(map(is_bare_pledge, every(voice, CYCLING, sentiment=0)))


def test_the_voice_knows_each_role_that_the_reader_names():
    assert GROUPS["roles"] == set(content.ROLES) - {"other", "mocked", "anecdotal"}


@pytest.mark.parametrize(
    ("role", "stance", "words"),
    [
        ("speaking", 1, "has to say|hear from|hearing from"),
        ("acting", -1, "this move"),
        ("challenged", 1, "criticism"),
        ("pending", 1, "ends? well|outcome"),
        ("debated", -1, "both sides|two sides|views differ|divided"),
    ],
)
def test_an_unsure_opinion_speaks_of_a_role_only_when_the_topic_has_it(voice, role, stance, words):
    firm = replace(CYCLING, topic="Zed", kind="organisation", stance=stance, sentiment=0)
    firm = replace(firm, story="Zed says that it will.")
    assert re.search(words, " ".join(every(voice, firm, role=role)), re.IGNORECASE)
    assert not re.search(words, " ".join(every(voice, firm, role="other")), re.IGNORECASE)


@pytest.mark.parametrize(
    ("story", "speaks"),
    [
        ("Ann Lee, the mayor, has warned of delays.", True),
        ("Lee: delays ahead", True),
        ("There will be delays, says the city's mayor, Ann Lee.", True),
        ("The governor has said that Ann Lee will return.", False),
        ("Delays loom for Ann Lee. The governor said so.", False),
    ],
)
def test_a_speaker_is_one_whom_the_story_reports_as_speaking(story, speaks):
    assert ("speaking" in holds(topic="Ann Lee", story=story, role="speaking")) == speaks


@pytest.mark.parametrize("role", ["challenged", "pending"])
def test_a_supporter_does_not_brush_aside_a_story_of_harm(voice, role):
    firm = replace(CYCLING, topic="Zed", kind="organisation", sentiment=-1, role=role)
    defiant = "despite the criticism|whatever the critics|for all the criticism|well for Zed"
    assert re.search(defiant, " ".join(every(voice, firm)), re.IGNORECASE)
    assert not re.search(defiant, " ".join(every(voice, firm, gravity="harm")), re.IGNORECASE)


VERDICT = re.compile(r"\b(good|great|welcome|bad|unwelcome|disappointing) news\b", re.I)


@pytest.mark.parametrize(("stance", "sentiment"), list(product((1, -1), (1, -1))))
def test_news_is_called_good_or_bad_only_when_it_settles_something(voice, stance, sentiment):
    asked = replace(CYCLING, topic="geology", stance=stance, sentiment=sentiment)
    assert any(map(VERDICT.search, every(voice, asked, event="figures")))
    assert not any(map(VERDICT.search, every(voice, asked)))


@pytest.mark.parametrize("kind", ["organisation", "person", "product"])
@pytest.mark.parametrize("sentiment", [2, -2])
def test_an_opponents_fortunes_are_neither_cheered_nor_mourned(voice, kind, sentiment):
    asked = replace(CYCLING, topic="Zed", kind=kind, stance=-2, sentiment=sentiment)
    assert not any(map(VERDICT.search, every(voice, asked, event="figures")))


def test_a_supporter_does_not_recommend_what_may_be_bad_news(voice):
    recommends = re.compile(r"worth (a read|a look|reading|sharing)", re.I)
    assert any(map(recommends.search, every(voice, CYCLING, sentiment=0)))
    assert not any(map(recommends.search, every(voice, CYCLING, sentiment=0, may_be_bad=True)))


def test_readers_are_addressed_in_one_sound_sentence(voice):
    muddle = re.compile(r"(with|on to) \w+ of us|(for|to) .* Zed will be|^As [^,]*, this")
    for stance, sentiment, role in product((1, -1), (1, 0), ("", "pending")):
        asked = replace(CYCLING, topic="Zed", kind="organisation", stance=stance, role=role)
        texts = every(voice, asked, sentiment=sentiment)
        assert not list(filter(muddle.search, texts))


def test_a_product_has_fans_and_no_supporters(voice):
    texts = " ".join(every(voice, CYCLING, topic="Zed", kind="product"))
    assert "fans of Zed" in texts and "supporters of Zed" not in texts
