"""Word overlap with the references (Table 3)."""

import math
import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from generation.errors import GenerationError

try:
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.meteor.meteor import Meteor
    from pycocoevalcap.rouge.rouge import Rouge
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
except ImportError as error:
    raise GenerationError(
        f'Evaluation needs {error.name}. In Kibitz\'s folder, run: pip install ".[train]"'
    ) from error

_NIST_ORDER = 5
_tokenise = Tokenizer13a()  # type: ignore[no-untyped-call]


class Overlap:
    """Scores any number of systems against one set of references. METEOR needs Java."""

    def __init__(self, references: Sequence[Sequence[str]], meteor: bool = True) -> None:
        self._references = references
        self._bleu = BLEU(lowercase=True, force=True, references=list(zip_longest(*references)))
        self._coco = {"ROUGE-L": Rouge(), "CIDEr": Cider()}
        if meteor and shutil.which("java"):
            self._coco = {"METEOR": Meteor(), **self._coco}

    def scores(self, texts: Sequence[str]) -> dict[str, float]:
        scores = {
            "BLEU": self._bleu.corpus_score(texts, None).score,
            "NIST": nist(texts, self._references),
        }
        truth = {i: [_for_coco(text) for text in group] for i, group in enumerate(self._references)}
        output = {i: [_for_coco(text)] for i, text in enumerate(texts)}
        return scores | {
            name: float(scorer.compute_score(truth, output)[0])
            for name, scorer in self._coco.items()
        }


def nist(texts: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """As mteval-v13a has it. NLTK's version scores against one reference at a time."""
    groups = [[_ngrams(text) for text in group] for group in references]
    overall: Counter[tuple[str, ...]] = Counter()
    for group in groups:
        for grams in group:
            overall.update(grams)
    information, totals = [0.0] * (_NIST_ORDER + 1), [0] * (_NIST_ORDER + 1)
    for text, group in zip(texts, groups, strict=True):
        for gram, count in _ngrams(text).items():
            totals[len(gram)] += count
            if matches := min(count, max(grams[gram] for grams in group)):
                information[len(gram)] += matches * math.log2(overall[gram[:-1]] / overall[gram])
    score = sum(
        bits / total for bits, total in zip(information[1:], totals[1:], strict=True) if total
    )
    ratio = totals[0] / (overall[()] * len(groups) / sum(map(len, groups)))
    # The penalty is a half where the texts are two thirds as long as the references.
    return score * math.pow(0.5, (math.log(min(ratio, 1)) / math.log(2 / 3)) ** 2)


def _ngrams(text: str) -> Counter[tuple[str, ...]]:
    """The empty n-gram counts the words."""
    words = _tokenise(text.lower()).split()
    orders = range(_NIST_ORDER + 1)
    return Counter(
        tuple(words[i : i + n]) for n in orders for i in range(len(words) - max(n, 1) + 1)
    )


def _for_coco(text: str) -> str:
    words = _tokenise(text.lower().replace("£", "£ ")).split()
    return " ".join(word for word in words if word == "£" or any(c.isalnum() for c in word))
