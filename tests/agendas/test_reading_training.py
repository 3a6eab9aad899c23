import json
import random
from typing import get_args

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from agendas.content import (
    EVENTS,
    Article,
    ContentElement,
    Gravity,
    News,
    Outcome,
    Reading,
    Silence,
)
from agendas.errors import AgendaError
from agendas.reading.calibration import READING_FILE, gravity_signs
from agendas.reading.deberta import MOST_TOKENS, Checkpoint, Stack, _buckets
from agendas.reading.judge import USES, Judge
from agendas.reading.model_files import load_arrays
from agendas.reading.topic_model import TopicModel
from agendas.reading.training.evaluation import Result, measure
from agendas.reading.training.examples import Example, read_corpus, read_examples, read_sentences
from agendas.reading.training.layers import AdaptedLayer
from agendas.reading.training.lessons import prepare_cases, retelling_lessons
from agendas.reading.training.reading import Training
from bot.cli.main import build_app


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_trained_layer_computes_the_same_in_eight_bits():
    torch.manual_seed(0)
    checkpoint = Checkpoint()
    layer = AdaptedLayer(checkpoint, 0, rank=2).eval()
    states = checkpoint.embed(range(300, 330))

    def by_torch():
        padded = torch.cat([torch.from_numpy(states), torch.ones(5, 768)])[None]
        return layer(padded, torch.arange(35)[None] >= 30)[0, :30].detach().numpy()

    unadapted = by_torch()
    mix = layer.projections["mix"]
    mix.up.data.normal_(std=0.5)
    adapter = {"0.mix.up": mix.up.data.numpy() * mix.scale, "0.mix.down": mix.down.data.numpy()}
    (by_onnx,) = Stack(checkpoint, range(1), adapter).run(states)
    assert np.linalg.norm(by_onnx - by_torch()) < 0.2 * np.linalg.norm(by_onnx - unadapted)


def test_far_positions_share_rows_as_in_the_published_model():
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    distances = np.arange(-MOST_TOKENS, MOST_TOKENS + 1)
    published = make_log_bucket_position(torch.from_numpy(distances), 256, 512) + 256
    assert _buckets(distances).tolist() == published.tolist()


def test_the_corpus_teaches_every_answer():
    examples = read_corpus(None)
    assert {example.event for example in examples} == {*EVENTS, None}
    assert {sentence.use for sentence in read_sentences({})} == set(USES)


def test_reports_of_one_story_are_paired_both_ways_and_others_once():
    reports = [
        Example(
            title=title, text="So it is.", topic="coal", label="bad", subject="pit", story=story
        )
        for title, story in (("Pit to shut", "A"), ("Mine doomed", "A"), ("Pit saved", "B"))
    ]
    cases = prepare_cases(reports, TopicModel.load(), lambda steps, _: steps)
    lessons = retelling_lessons(cases, random.Random(0))
    told = sorted((lesson.answers["retold"], "saved" in "".join(lesson[:2])) for lesson in lessons)
    assert told == [(0, True), (0, True), (1, False), (1, False)]


def test_gravity_is_learnt_from_the_stories_that_have_one():
    corpus, weights = read_corpus(None), load_arrays(READING_FILE, None, ())
    by_gravity = [[e for e in corpus if e.gravity == gravity] for gravity in get_args(Gravity)]
    examples = [example for listed in by_gravity for example in listed[:40:10]]
    training = Training(TopicModel.load(), 0, lambda steps, _: steps)
    cases = prepare_cases(examples, training.topic_model, training.track)
    judge = Judge(weights)
    learnt = training.gravity(cases, judge)["gravity"]
    signs = [gravity_signs(case.contents.embedding, judge.ask(*case.lesson[:2])) for case in cases]
    chosen = [int((learnt @ np.append(row, 1)).argmax()) for row in signs]
    assert chosen == [0] * 4 + [1] * 4 + [2] * 4


def test_each_measure_counts_its_own_articles():
    def result(label, news=None, outcome=None):
        matches = (ContentElement("coal", news, 0.9),) if news else ()
        reading = Reading(matches, Silence(outcome, "") if outcome else None)
        return Result(Example(topic="coal", label=label), reading)

    results = [
        result("good", News.GOOD),
        result("good", News.BAD),
        result("bad", News.UNSURE),
        result("bad", News.GOOD, Outcome.SENSITIVE),
        result("unclear", outcome=Outcome.OFF_TOPIC),
        result("off_topic", News.GOOD),
        result("sensitive", News.UNSURE),
        result("sensitive", outcome=Outcome.OFF_TOPIC),
    ]
    shares = measure(results)
    counts = [(share.count, share.total) for share in shares]
    assert counts == [(1, 2), (2, 4), (4, 5), (1, 1), (1, 2), (1, 4), (0, 1)]
    assert shares[0].interval == pytest.approx((0.095, 0.905), abs=0.001)


def test_examples_take_their_text_from_the_articles(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text('\ufeff{"article": 7, "topic": "coal", "label": "Good"}\r\n\r\n', "utf-8")
    (example,) = read_examples(path, {"7": Article("Pit opens", "It opened.")})
    assert (example.title, example.label) == ("Pit opens", "good")
    with pytest.raises(AgendaError, match="its id '7' is in no file"):
        read_examples(path, {})


def test_a_bad_label_is_named_with_its_line(tmp_path):
    good = {"title": "Pit opens", "topic": "coal", "label": "good"}
    path = write_lines(tmp_path / "labels.jsonl", [good, good | {"label": "great"}])
    with pytest.raises(AgendaError, match="line 2: 'label': Input should be 'good'"):
        read_examples(path, {})


def test_a_topic_model_is_rebuilt_from_the_operators_articles(tmp_path):
    subjects = [
        ["kiln", "clay", "glaze", "potter"],
        ["hive", "honey", "nectar", "pollen"],
        ["sail", "mast", "keel", "rudder"],
        ["loom", "yarn", "wool", "spindle"],
        ["violin", "cello", "viola", "sonata"],
    ]
    rng = random.Random(0)
    records = [{"text": " ".join(rng.choices(subjects[n % 5], k=30))} for n in range(25)]
    path = write_lines(tmp_path / "articles.jsonl", records)
    arguments = ["train", "topics", str(path), "--out", str(tmp_path), "--topics", "10"]
    assert CliRunner().invoke(build_app(), arguments).exit_code == 0
    model = TopicModel.load(tmp_path)
    assert set(model.top_words(model.infer("honey hive"), 4)) == set(subjects[1])


def test_evaluate_reports_a_wrong_side(tmp_path):
    text = "The last coal mine will close next year after the government banned coal mining."
    record = {"title": "Coal mining banned", "text": text, "topic": "coal", "label": "good"}
    path = write_lines(tmp_path / "labels.jsonl", [record])
    result = CliRunner().invoke(build_app(), ["evaluate", "reading", str(path), "--json"])
    first = json.loads(result.stdout.splitlines()[0])
    assert (first["measure"][:10], first["count"], first["total"]) == ("Wrong side", 1, 1)
