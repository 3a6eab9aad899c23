import csv
import random
from dataclasses import replace

import pytest
import torch

from generation.errors import GenerationError
from generation.meaning import parse_mr
from generation.sclstm.describer import Describer
from generation.sclstm.domain import Domain
from generation.sclstm.model import Model
from generation.sclstm.restaurants.corpus import restaurant_corpus
from generation.sclstm.restaurants.patterns import GUARD
from generation.sclstm.settings import PRESETS, Preset, Settings
from generation.sclstm.styles import Style
from generation.sclstm.training import train
from generation.sclstm.vocabulary import EDGE
from generation.sclstm.writer import Request, Writer

GAMES = {
    f"inform(name[Game {number}], rating[{rating}], platforms[{platforms}])": [
        f"Game {number} is {word} on {platforms.replace(', ', ' and ')}."
    ]
    for number in range(10)
    for rating, word in [("good", "fun"), ("poor", "dull")]
    for platforms in ["PC", "Xbox", "PC, Xbox"]
}
DOMAIN = Domain.of(GAMES)
TOY = Settings(embedding=16, hidden=32, kernels=8, dropout=0, batch=8, opener_count=5, epochs=3)


def test_a_domain_is_learnt_from_its_texts():
    domain = Domain.of(
        {
            "name[Doom], platforms[PC, Xbox], rating[good]": ["Doom is fun on Xbox and PC."],
            "name[Myst], platforms[PC], rating[poor]": ["Myst is dull on PC."],
        }
    )
    assert (domain.copied, domain.lists) == (["name"], ["platforms"])
    assert domain.mentions == {"platforms=Xbox": "Xbox", "platforms=PC": "PC"}
    assert [slot.feature for slot in domain.slots(parse_mr("ask(name[Z], rating[])"))] == [
        "act:ask",
        "name",
        "rating:?",
    ]


def test_a_new_domain_is_trained_and_used_from_the_command_line(kibitz, tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, Preset.DEFAULT, replace(TOY, classifier_epochs=15))
    pairs, folder = tmp_path / "games.csv", tmp_path / "model"
    with pairs.open("w", newline="") as file:
        csv.writer(file).writerows([("mr", "text"), *((mr, t) for mr, [t] in GAMES.items())])
    ran = kibitz("train", "descriptions", pairs, "--out", folder, "--epochs", 25)
    assert "generator: " in ran.err
    assert sorted(path.name for path in folder.iterdir()) == ["config.json", "weights.safetensors"]

    mr = "inform(name[Élite II], rating[poor], platforms[Xbox, Amiga])"
    ran = kibitz("describe", mr, "--model", folder, "--style", "plain")
    assert ran.out == "Élite II is dull on Xbox.\n"
    assert "platforms=Amiga cannot be said" in ran.err

    arguments = ["--model", folder, "--style", "plain", "--no-meteor", "--json"]
    plain, _, classifiers = kibitz("evaluate", "descriptions", pairs, *arguments).records
    assert plain["BLEU"] == pytest.approx(100)
    assert classifiers["rating"] == 1


def test_the_papers_configuration_trains_at_toy_size(tmp_path):
    paper = PRESETS[Preset.PAPER]
    assert (paper.characters, paper.hidden, paper.optimiser) == (True, 1024, "adadelta")
    toy = replace(paper, hidden=24, kernels=4, epochs=6, batch=8, candidates=8, classifier_epochs=1)
    corpus = DOMAIN.corpus(GAMES)
    train(corpus, DOMAIN, toy, tmp_path)
    model = Model.load(tmp_path)
    assert {"<name>", " ", "f"} <= set(model.config.symbols)
    request = Request(corpus.models[0].slots)
    [texts] = Writer(model).candidates([request], Style.FULL, 8, random.Random(0))
    assert len(set(texts)) > 1

    text = torch.tensor([[EDGE, *model.symbols.encode(corpus.models[0].tokens), EDGE]])
    meaning = torch.zeros(1, len(model.generator.cell.reading_gate.weight))
    untrained = Model(model.config).eval()
    assert model.generator.loss(meaning, text) < 0.9 * untrained.generator.loss(meaning, text)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    corpus, steps = DOMAIN.corpus(GAMES), []

    def interrupt(stage, done, total):
        steps.append((stage, done))
        if steps.count(("generator", 10)) == 1 and steps[-1] == ("generator", 10):
            raise KeyboardInterrupt

    toy = replace(TOY, dropout=0.2, classifier_epochs=1, planner_epochs=1)
    train(corpus, DOMAIN, toy, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(corpus, DOMAIN, toy, tmp_path / "parts", report=interrupt)
    before = len(steps)
    train(corpus, DOMAIN, toy, tmp_path / "parts", report=interrupt)
    assert steps[before] == ("generator", 9)
    whole, parts = (tmp_path / name / "weights.safetensors" for name in ("whole", "parts"))
    assert whole.read_bytes() == parts.read_bytes()


def test_too_little_data_and_a_wrong_folder_are_clear_errors(tmp_path):
    with pytest.raises(GenerationError, match="Only 3 texts"):
        train(DOMAIN.corpus(dict(list(GAMES.items())[:3])), DOMAIN, TOY, tmp_path)
    with pytest.raises(GenerationError, match="holds no model"):
        Describer.load(tmp_path)


def test_the_restaurant_corpus_admits_only_sound_texts_and_finds_the_consensus():
    texts = ["X is a pub in city center", "X pub is in city centre, it is great."]
    references = {
        f"name[X{i}], eatType[pub], area[city centre]": [t.replace("X", f"X{i}") for t in texts]
        for i in range(50)
    }
    corpus = restaurant_corpus(references, size=400, seed=0, report=lambda *_: None)
    assert not any(GUARD.faults(example.slots, example.tokens) for example in corpus.models)
    agreed = "<name> is a <kind:other> in the city centre ."
    crowd = [e for e in corpus.models if e.slots[0].filler.startswith("X")]
    assert {" ".join(e.tokens) for e in crowd if not e.plain} == {agreed}
    assert {" ".join(e.tokens) for e in crowd if e.plain and "kind:other" in e.features} == {agreed}
    assert ["great" in example.tokens for example in corpus.others] == [True] * 50
