"""The reader with its real models, on stories that are not in its corpus."""

import numpy as np
import pytest

from agendas.content import Article, News, Outcome
from agendas.errors import AgendaError
from agendas.reading.model_files import load_arrays, save_arrays
from agendas.reading.reader import Reader
from agendas.schema import Agenda, Topic
from bot import models

CYCLE_LANE = Article(
    "Council approves protected bike lanes",
    "Five miles of protected bike lanes will be built across Eastmoor next year after councillors"
    " voted to double the cycling budget. Cyclists had campaigned for the routes since 2019.",
)
COAL_CLOSURE = Article(
    "Campaigners celebrate as coal plant shuts",
    "There were cheers outside Marlow Ferry on Friday as the coal power station closed for good."
    " The closure comes with the loss of 300 jobs.",
)
DERBY = Article(
    "Eastmoor Rovers 1-3 Westport Town",
    "Westport Town moved top of the league with a comfortable win at Eastmoor Rovers, who have now"
    " lost four matches in a row.",
)
CRASH = Article(
    "Cyclist dies in collision with lorry",
    "A 34-year-old cyclist was killed on the ring road on Monday morning, police said. Cycling"
    " groups have long called the junction dangerous.",
)
BAKING = Article("How to bake sourdough", "Feed the starter the night before, and use a hot oven.")


@pytest.fixture
def reader():
    return models.reader()


def topic(name, stance="for", **more):
    return Topic(name=name, stance=stance, **more)


def agenda(*topics, **more):
    topics = [topic(t) if isinstance(t, str) else t for t in topics]
    return Agenda(name="Test", topics=topics, **more)


def news(reading):
    return {match.topic: match.news for match in reading.matches}


@pytest.mark.parametrize(
    ("name", "article", "expected"),
    [
        ("cycling", CYCLE_LANE, News.GOOD),
        ("coal", COAL_CLOSURE, News.BAD),
        (
            "fracking",
            Article(
                "Anger as judges strike down fracking ban",
                "Residents were dismayed on Tuesday when the appeal court overturned the county's"
                " ban on fracking, clearing the way for drilling to resume.",
            ),
            News.GOOD,
        ),
    ],
)
def test_direction_is_what_happens_to_the_topic_not_the_tone(reader, name, article, expected):
    (reading,) = reader.read(agenda(name), [article])
    assert (news(reading), reading.silence) == ({name: expected}, None)


@pytest.mark.parametrize(
    ("name", "article", "expected"),
    [
        ("Westport Town", DERBY, "ordinary"),
        (
            "refugees",
            Article(
                "Court upholds right of refugees to work",
                "Refugees may take jobs while their claims are heard, the supreme court has ruled.",
            ),
            "serious",
        ),
        (
            "Brillsoft",
            Article(
                "Thieves empty accounts through Brillsoft flaw",
                "Thousands of pensioners have lost their savings to criminals who used a hole in"
                " Brillsoft's software, and many cannot pay their rent.",
            ),
            "harm",
        ),
    ],
)
def test_a_story_has_a_gravity(reader, name, article, expected):
    assert reader.skim(topic(name), article).matches[0].gravity == expected


def test_one_story_is_good_for_the_winner_and_bad_for_the_loser(reader):
    (reading,) = reader.read(agenda("Eastmoor Rovers", "Westport Town", "coal"), [DERBY])
    assert news(reading) == {"Eastmoor Rovers": News.BAD, "Westport Town": News.GOOD}


def test_a_preview_is_unsure(reader):
    preview = Article(
        "Eastmoor Rovers to face Westport Town on Saturday",
        "Eastmoor Rovers host Westport Town in the league on Saturday. Kick-off is at 3pm.",
    )
    assert news(reader.read(agenda("Eastmoor Rovers"), [preview])[0]) == {
        "Eastmoor Rovers": News.UNSURE
    }


def test_a_reading_keeps_its_words_evidence_and_topic_words(reader):
    cycling = topic("cycling", keywords=["bike lane", "helmet"])
    (reading,) = reader.read(agenda(cycling), [CYCLE_LANE])
    assert reading.matches[0].words == ("bike lanes", "cycling")
    assert reading.matches[0].evidence == CYCLE_LANE.title
    assert 0 < sum(reading.topic_words.values()) <= 1
    assert not reading.hardship


def test_meaning_matches_without_a_keyword(reader):
    farms = Article(
        "Three offshore wind farms get the go-ahead",
        "Ministers have approved 400 turbines, enough to power two million homes.",
    )
    (reading,) = reader.read(agenda("renewable energy"), [farms])
    assert (news(reading), reading.matches[0].words) == ({"renewable energy": News.GOOD}, ())


def test_a_namesake_does_not_match(reader):
    weapons = Article(
        "Antivirus firm adds to its arsenal",
        "The software maker has added a password manager to its arsenal of security tools.",
    )
    (reading,) = reader.read(agenda("Arsenal"), [weapons])
    assert (reading.matches, reading.silence.outcome) == ((), Outcome.OFF_TOPIC)


def test_an_excluded_phrase_counts_anywhere_in_the_text(reader):
    long = Article(CYCLE_LANE.title, CYCLE_LANE.text + " More to come." * 900 + " Tour de\nFrance")
    (reading,) = reader.read(agenda(topic("cycling", exclude=["tour de france"])), [long])
    assert reading.silence.outcome is Outcome.OFF_TOPIC
    assert "cycling excludes" in reading.silence.reason


def test_a_death_is_sensitive_only_on_an_agenda_topic(reader):
    (on_topic,) = reader.read(agenda(topic("cycling", keywords=["cyclist"])), [CRASH])
    assert (on_topic.silence.outcome, list(news(on_topic))) == (Outcome.SENSITIVE, ["cycling"])
    assert "death" in on_topic.silence.reason
    assert reader.read(agenda("opera"), [CRASH])[0].silence.outcome is Outcome.OFF_TOPIC


def test_violent_figures_of_speech_are_not_sensitive(reader):
    rubber = Article(
        "Westport Town win dead rubber",
        "Westport Town killed off the game with two early goals in a dead rubber on Sunday.",
    )
    assert reader.read(agenda("Westport Town"), [rubber])[0].silence is None


def test_job_losses_are_hardship(reader):
    assert reader.read(agenda("coal"), [COAL_CLOSURE])[0].hardship


def test_blocked_words_silence_a_story_on_topic(reader):
    paid = [Article(a.title, f"{a.text} SPONSORED.") for a in (CYCLE_LANE, BAKING)]
    readings = reader.read(agenda("cycling", blocked=["sponsored"]), paid)
    assert [r.silence.outcome for r in readings] == [Outcome.BLOCKED, Outcome.OFF_TOPIC]


def test_other_languages_and_empty_articles_are_named(reader):
    german = Article("Mehr Radwege", "Die Stadt baut im nächsten Jahr zwanzig neue Radwege.")
    foreign, empty = reader.read(agenda("cycling"), [german, Article("", " \x00\ud800 ")])
    assert (foreign.silence.outcome, foreign.silence.reason) == ("not_english", "it is in German")
    assert empty.silence.reason == "it has no text"


def test_a_reading_does_not_depend_on_its_batch(reader):
    both = agenda("cycling", "coal")
    batch = reader.read(both, [COAL_CLOSURE, BAKING, CYCLE_LANE])
    assert batch[2] == reader.read(both, [CYCLE_LANE])[0]


def test_only_likely_teasers_are_worth_fetching(reader):
    teasers = [Article("New routes for riders", "More space for bikes is planned."), BAKING]
    assert reader.looks_relevant(agenda("cycling"), teasers) == [True, False]


def test_the_best_point_suits_the_story(reader):
    points = ["Racing inspires young athletes.", "Protected lanes get more people on bikes."]
    assert reader.best_point(topic("cycling", points=points), CYCLE_LANE) == points[1]
    assert reader.best_point(topic("cycling", points=points), BAKING) is None


def test_a_quotation_takes_the_agendas_side(reader):
    friend = "Ministers are wrong to turn against coal after a century of faithful service."
    foe = "Coal is a filthy fuel and belongs in the past."
    story = Article("Views on coal", f'A miner said: "{friend}"\nA doctor said: “{foe}”')
    assert reader.quotation(topic("coal", "for"), story, News.UNSURE) == friend
    assert reader.quotation(topic("coal", "against"), story, News.UNSURE) == foe


def test_a_plain_report_is_quoted_by_either_side(reader):
    for stance in ("for", "against"):
        (reading,) = reader.read(agenda(topic("cycling", stance)), [CYCLE_LANE])
        assert reading.quotation == CYCLE_LANE.text.partition(" Cyclists")[0]


def test_a_lead_that_sets_the_scene_is_not_quoted(reader):
    feature = Article(
        "Council approves protected bike lanes",
        "It is a cold and windy morning outside the old town hall. They have waited for years.",
    )
    assert reader.quotation(topic("cycling"), feature, News.GOOD) == ""


@pytest.mark.parametrize(
    ("name", "article", "event"),
    [("Westport Town", DERBY, "result"), ("coal", COAL_CLOSURE, "closure")],
)
def test_a_reading_names_its_event(reader, name, article, event):
    assert reader.read(agenda(name), [article])[0].matches[0].event == event


@pytest.mark.parametrize(
    ("name", "role"), [("Ana Ruiz", "speaking"), ("the parking levy", "challenged")]
)
def test_each_topic_of_a_story_has_its_own_role(reader, name, role):
    article = Article(
        "Parking levy is unfair, says Ana Ruiz",
        "The parking levy is unfair to shift workers and should be scrapped, Ana Ruiz has said."
        " The opposition leader told a meeting that the charge had been badly thought out.",
    )
    assert reader.read(agenda(name), [article])[0].matches[0].role == role


@pytest.mark.parametrize("name", ["climate change", "global warming", "the climate crisis"])
def test_a_retreat_on_climate_policy_is_no_blow_to_warming(reader, name):
    retreat = Article(
        "Minister scraps climate change rules",
        "The government has scrapped its limits on carbon emissions, in what campaigners called a"
        " major step backward on climate change.",
    )
    advance = Article(
        "Parliament passes climate change law",
        "MPs have passed a law that commits the country to deep cuts in carbon emissions.",
    )
    warming = topic(name, "against", keywords=["climate change"])
    readings = reader.read(agenda(warming), [retreat, advance])
    assert [reading.matches[0].news for reading in readings] == [News.GOOD, News.BAD]


def test_a_role_counts_only_if_the_headline_shows_it_too(reader):
    lead = "The parking levy is unfair to shift workers and should be scrapped, Ana Ruiz has said."

    def role(title):
        return reader.skim(topic("Ana Ruiz"), Article(title, lead)).matches[0].role

    assert role("") == role("Ana Ruiz says levy must go") == "speaking"
    assert role("Parking in Eastmoor") == ""


def test_a_headline_that_bears_out_the_lead_makes_a_reading_surer(reader):
    def good(title):
        return reader.direction(topic("cycling"), Article(title, CYCLE_LANE.text))[0]

    assert good("Boost for cycling") > good("This week at the town hall") + 0.05


def test_a_grave_word_in_the_headline_silences_even_a_story_about_a_law(reader):
    lead = "The state senate has approved a bill that would limit access to abortion from July."

    def silence(title):
        return reader.read(agenda("abortion rights"), [Article(title, lead)])[0].silence

    assert silence("Senate passes abortion bill") is None
    assert silence("Senate passes abortion bill, rape cases included").outcome is Outcome.SENSITIVE


def test_a_lead_about_someone_else_is_not_quoted(reader):
    lead = "The council has approved a second bus station in the centre of Eastmoor."
    article = Article("Bus station approved", f"{lead} Eastmoor Buses will run it.")
    assert reader.quotation(topic("bus stations"), article, News.GOOD) == lead
    firm = topic("Eastmoor Buses", kind="organisation")
    assert reader.quotation(firm, article, News.GOOD) == ""


SKETCH = Article(
    "The Internet Cannot Get Over Dale Whitcombe's Attempt To Open A Bridge",
    "Transport chief Dale Whitcombe needed eleven tries to cut a ribbon on Monday, and the memes"
    " have not stopped since. One late-night host played the clip to circus music, and called him"
    " the only man ever to lose a fight with stationery.",
)


@pytest.mark.parametrize("stance", ["for", "against"])
def test_ridicule_of_a_topic_is_left_to_the_operator(reader, stance):
    silence = reader.read(agenda(topic("Dale Whitcombe", stance)), [SKETCH])[0].silence
    assert silence.outcome is Outcome.SENSITIVE
    assert silence.reason == "it reads as ridicule of Dale Whitcombe"


def test_serious_criticism_is_not_ridicule(reader):
    article = Article(
        "Whitcombe criticised over bridge delays",
        "Transport chief Dale Whitcombe has been criticised by councillors after the new bridge"
        " opened a year late. A review found that his office had missed several warnings.",
    )
    assert reader.read(agenda("Dale Whitcombe"), [article])[0].silence is None


def test_a_speaker_is_quoted_only_for_what_they_say(reader):
    said = "Council leader Ana Ruiz has called for a second bus station to be built in Eastmoor."
    aside = "Council leader Ana Ruiz was re-elected in Eastmoor on Thursday with a larger majority."
    more = "She told a meeting that she would keep pressing for one, and urged others to join her."

    def quotation(*sentences):
        article = Article("Ruiz calls for second bus station", " ".join(sentences))
        return reader.quotation(topic("Ana Ruiz", keywords=["Ruiz"]), article, News.UNSURE)

    assert quotation(said, more) == said
    assert quotation(aside, said, more) == ""


def test_a_heading_that_runs_into_the_lead_is_not_quoted(reader):
    lead = "Five miles of protected bike lanes will be built across Eastmoor next year."

    def quotation(text):
        article = Article("Council approves protected bike lanes", text)
        return reader.quotation(topic("cycling", keywords=["bike lane"]), article, News.GOOD)

    assert quotation(lead) == lead
    assert quotation(f"Councillors back plan for safer streets {lead}") == ""


def test_suggested_keywords_are_new_and_related(reader):
    suggested = reader.suggest_keywords(topic("aviation", keywords=["airlines"]))
    assert "aircraft" in suggested
    assert "airline" not in suggested


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "reading.npz").write_text("not a model")
    with pytest.raises(AgendaError, match=r"reading\.npz is damaged"):
        Reader.load(tmp_path)


def test_a_model_with_other_heads_is_refused(tmp_path):
    weights = load_arrays("reading.npz", None, ())
    small = {name: array for name, array in weights.items() if not name[0].isdigit()}
    save_arrays("reading.npz", tmp_path, small | {"head.bias": np.zeros(4)})
    with pytest.raises(AgendaError, match="from another version"):
        Reader.load(tmp_path)
