"""The critic, with the reader's impressions: the bundled one, and training another."""

import json
import random

import numpy as np
import pytest

from agendas.content import Article, News
from agendas.schema import Topic
from bot import models, rated_opinions
from bot.posts import Brief, opinion_request
from generation.grammar import critic_training
from generation.grammar.critic import Critic, bundled_critic
from generation.grammar.occasion import Occasion

NO_ARTICLE = Article("", "")
WIN = Article("Avon win", "Avon United beat Brill 2-0 on Saturday, with two goals from Lee.")
BOARD = Article("Avon name chairman", "Avon United have appointed a new chairman to the board.")


def request(name, stance="for", article=NO_ARTICLE):
    topic = Topic(name=name, stance=stance)
    if not article.text:
        return opinion_request(topic, Brief(article, name, News.UNSURE))
    return opinion_request(
        topic, Brief.on(article, models.reader().skim(topic, article).matches[0])
    )


def prefers(critic, asked, first, second):
    score = critic.scorer(asked, Occasion(asked, critic.senses.sort(asked)).holds)
    return score(first.split()) - score(second.split())


@pytest.mark.parametrize(
    ("name", "sort"),
    [("pension scamming", "scourge"), ("a tax on plastic cups", "measure"), ("midwives", "people")],
)
def test_a_topics_sort_is_guessed_from_the_meaning_of_its_name(name, sort):
    assert bundled_critic().senses.sort(request(name)) == sort


@pytest.mark.parametrize("name", ["midwives", "Muslim Americans", "Mormons", "Somali families"])
def test_no_group_of_people_is_opposed_whatever_its_name(name):
    voice = models.voice(None, None)
    assert voice.write(request(name, "for"), random.Random(0))
    assert voice.write(request(name, "against"), random.Random(0)) is None


def test_a_policy_that_only_mentions_people_can_be_opposed():
    asked = request("free bus travel for pensioners", "against")
    assert models.voice(None, None).write(asked, random.Random(0))


@pytest.mark.parametrize(("name", "is_clear"), [("civil liberties", False), ("fracking", True)])
def test_an_opponent_has_concerns_only_where_they_cannot_sound_friendly(name, is_clear):
    asked = request(name, "against", Article(f"Panel on {name}", f"A panel discussed {name}."))
    said = " ".join(o.text for o in models.voice(None, None).ranked(asked, random.Random(0)))
    assert name in said
    assert (f"concerns about {name}" in said) == is_clear


def test_the_bundled_critic_suits_a_phrase_to_the_topic():
    pair = "we 're big fans of X .", "we 'll keep campaigning for X ."
    critic = bundled_critic()
    assert prefers(critic, request("jazz"), *pair) > prefers(critic, request("gun control"), *pair)


@pytest.mark.parametrize(
    ("name", "has_fans"),
    [
        ("jazz", True),
        ("assisted dying", False),
        ("cancer screening", False),
        ("gun control", False),
    ],
)
def test_a_pastime_has_fans_and_a_grave_cause_has_none(name, has_fans):
    ranked = models.voice(None, None).ranked(request(name), random.Random(0))
    said = " ".join(opinion.text for opinion in ranked)
    assert name in said
    assert (f"fans of {name}" in said or f"love {name}" in said) == has_fans


def test_a_critic_learns_that_a_phrase_suits_one_story_and_not_another(
    kibitz, tmp_path, monkeypatch
):
    rated, cheer, note = tmp_path / "rated.jsonl", "hooray for X !", "noted , X ."
    lines = [
        {"title": story.title, "text": story.text, "ratings": {cheer: 2 * won, note: 2 - 2 * won}}
        for story, won in ((WIN, 1), (BOARD, 0))
    ] * 100
    lines.append({"id": "absent", "ratings": {cheer: 0}})
    operator = {"topic": "Avon United", "stance": "for"}
    rated.write_text("".join(json.dumps(line | operator) + "\n" for line in lines))
    few = [(request(name).impression["topic"], name) for name in ("team", "measure")]
    monkeypatch.setattr(rated_opinions, "read_sorted_topics", lambda: few)
    monkeypatch.setattr(critic_training, "_MEMBERS", 2)

    ran = kibitz("train", "critic", rated, "--out", tmp_path)

    assert "400 ratings" in ran.out
    with np.load(tmp_path / "critic.npz") as file:
        critic = Critic(dict(file))
    assert prefers(critic, request("Avon United", article=WIN), cheer, note) > 0
    assert prefers(critic, request("Avon United", article=BOARD), cheer, note) < 0


def test_a_rating_off_the_scale_is_refused(kibitz, tmp_path):
    rated = tmp_path / "rated.jsonl"
    rated.write_text(json.dumps({"topic": "coal", "stance": "for", "ratings": {"X .": 5}}))
    ran = kibitz("train", "critic", rated, "--out", tmp_path, code=1)
    assert "line 1" in ran.err and "ratings" in ran.err
