import math

import pytest
import torch

from generation.meaning import Slot
from generation.sclstm.cell import SCLSTMCell, State
from generation.sclstm.controls import ControlSet, find_formulations
from generation.sclstm.examples import Example
from generation.sclstm.generator import reading_penalties, sample
from generation.sclstm.planner import UNSET, Planner
from generation.sclstm.text import tokenise
from generation.sclstm.vocabulary import Vocabulary


def test_the_cell_follows_the_papers_equations():
    torch.manual_seed(0)
    cell = SCLSTMCell(inputs=3, units=4, features=2)
    w, h, c, d = torch.randn(1, 3), torch.randn(1, 4), torch.randn(1, 4), torch.rand(1, 2)
    i, f, o, r, g = (cell.from_input(w) + h @ cell.from_hidden).split([4, 4, 4, 2, 4], dim=1)
    d_next = r.sigmoid() * d
    c_next = i.sigmoid() * g.tanh() + f.sigmoid() * c + (d_next @ cell.reading_gate.weight).tanh()
    torch.testing.assert_close(
        cell.step(cell.from_input(w), State(h, c, d)), (o.sigmoid() * c_next.tanh(), c_next, d_next)
    )


def test_both_penalties_count_and_padding_does_not():
    meanings = torch.tensor([[[1.0, 1]], [[0, 1]], [[0, 0.5]], [[0, 0]]])
    penalty = reading_penalties(meanings, torch.tensor([[True], [True], [False]]))
    assert float(penalty) == pytest.approx(0.5 + 1e-4 * (100**1 + 100**0.5))


def test_sampling_follows_the_distribution():
    logits = torch.tensor([-math.inf, math.log(3), 0, -math.inf]).expand(4000, -1)
    counts = sample(logits, 1, torch.Generator().manual_seed(0)).bincount(minlength=4)
    assert counts.tolist() == [0, pytest.approx(3000, abs=100), pytest.approx(1000, abs=100), 0]


def test_characters_keep_placeholders_whole():
    tokens = ("<name>", "is", "ok", ".")
    vocabulary = Vocabulary.of([tokens], 1, characters=True)
    assert len(vocabulary.encode(tokens)) == 9
    assert vocabulary.decode(vocabulary.encode(tokens)) == tokens


NAME, CHEAP, DEAR = Slot("name", filler="x"), Slot("price", "cheap"), Slot("price", "high")
EXAMPLES = [
    *[Example((NAME, CHEAP), tokenise("<name> is cheap ."))] * 30,
    *[Example((NAME, CHEAP), tokenise("try <name> . it is inexpensive ."))] * 20,
    *[Example((NAME, DEAR), tokenise("<name> is costly ."))] * 30,
    *[Example((NAME,), tokenise("try <name> . it is open ."))] * 20,
    Example((NAME, DEAR), tokenise("alas , <name> is steep .")),
]


def test_tf_idf_finds_each_values_own_frequent_terms():
    assert find_formulations(EXAMPLES) == {
        "price:cheap": ["cheap", "inexpensive"],
        "price:high": ["costly"],
    }


def test_a_text_shows_its_controls():
    controls = ControlSet.of(EXAMPLES, min_count=5)
    assert controls.first_words == ["<name>", "try"]
    assert controls.plan_of(EXAMPLES[30].features, EXAMPLES[30].tokens) == {
        "sentences": "2",
        "first word": "try",
        "sentence 2": "it",
        "sentence 3": "[none]",
        "sentence 4": "[none]",
        "form price": "inexpensive",
    }


def test_the_planner_keeps_fixed_controls_and_draws_only_formulations_that_fit():
    planner = Planner(["name", "price:cheap", "price:high"], ControlSet.of(EXAMPLES, min_count=5))
    fixed = torch.tensor([planner.encode({"first word": "try"})] * 100)
    features = torch.tensor([[1.0, 0, 1]] * 50 + [[1.0, 0, 0]] * 50)
    plans = planner.draw(features, fixed, seed=0)
    assert set(plans[:, 1].tolist()) == {planner.numbers["first word", "try"]}
    assert set(plans[:50, -1].tolist()) == {
        planner.numbers["form price", option] for option in ("costly", "[other]")
    }
    assert set(plans[50:, -1].tolist()) == {UNSET}
