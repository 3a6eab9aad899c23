import math

import pytest

from generation.meaning import parse_mr
from generation.sclstm.evaluation.diversity import diversity, mattr
from generation.sclstm.evaluation.overlap import Overlap, nist
from generation.sclstm.evaluation.slot_errors import slot_errors

MR = parse_mr(
    "name[Riverside Pub], eatType[coffee shop], priceRange[less than £20], familyFriendly[no]"
)


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("Riverside Pub is a cheap café. It is not suitable for children.", 0),
        ("Riverside Pub is an adults-only coffee shop with meals under £20.", 0),
        ("Riverside Pub is a cheap, child-friendly café.", 1),
        ("Riverside Pub is a cheap café.", 1),
        ("It is a cheap, highly rated Indian café, not family friendly.", 3),
    ],
)
def test_slot_errors_are_missing_wrong_and_added_values(text, errors):
    assert slot_errors(MR, text) == errors


def test_diversity_masks_names():
    mrs = [parse_mr("name[Blue Spice]"), parse_mr("name[Zed]")]
    figures = diversity(mrs, ["Blue Spice is open.", "Zed is shut."])
    assert figures == {"Word types": 4, "TTR": 4 / 6, "MATTR": 4 / 6, "MTLD": pytest.approx(6)}


def test_mattr_averages_over_windows():
    assert mattr(list("aabc"), window=2) == pytest.approx((1 + 2 + 2) / 3 / 2)


def test_nist_weighs_matches_by_their_information():
    unigrams = (math.log2(4 / 2) + math.log2(4 / 1)) / 2
    assert nist(["a b"], [["a b", "a c"]]) == pytest.approx(unigrams + math.log2(2 / 1))


def test_overlap_takes_any_number_of_references_and_ignores_case():
    references = [["Zed is a pub in town.", "No."], ["It serves Thai food daily."]]
    scores = Overlap(references, meteor=False).scores(["zed is a pub in town.", *references[1]])
    assert (scores["BLEU"], scores["ROUGE-L"]) == pytest.approx((100, 1))
