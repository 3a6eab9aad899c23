"""The critic: how likely an operator is to post an opinion, given the story and the topic.

Each run of up to three words has a vector, and a small network turns the occasion into another.
An opinion's score is the sum of their products, so a phrase can suit one story and jar under the
next. The score is the log-odds of being rated postable.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generation.errors import GenerationError
from generation.grammar.request import OpinionRequest
from generation.grammar.surface import FORMS, SENTENCE_ENDS

Arrays = Mapping[str, NDArray[Any]]

BUNDLED = Path(__file__).with_name("default") / "critic.npz"
_SURE_OF_A_SORT = 0.5  # a chance
# The say of each strictness of rater. Strict verdicts alone would favour saying nothing.
_SAY = (0.1, 0.2, 0.7)
_SORT_WEIGHT = 3.0  # of its chances, beside the other signs


def phrases(words: Sequence[str]) -> set[str]:
    spoken = ["^", *(word.partition(FORMS)[0] for word in words)]
    runs = {" ".join(spoken[i : i + n]) for n in (1, 2, 3) for i in range(len(spoken) - n + 1)}
    return runs | {f"{sum(word in SENTENCE_ENDS for word in words)} sentences"}


class Senses:
    """What the critic is told of an occasion."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    def sort(self, request: OpinionRequest) -> str:
        """What sort of thing the topic seems to be, by the meaning of its name. May be empty."""
        chances = self._sorts(request)
        is_sure = chances.max() >= _SURE_OF_A_SORT
        return str(self._arrays["sorts"][chances.argmax()]) if is_sure else ""

    def signs(
        self, request: OpinionRequest, holds: Collection[str], strictness: int
    ) -> NDArray[np.float32]:
        """Whatever the request's impression lacks is taken to be average."""
        arrays, seen = self._arrays, request.impression
        side, news = np.sign(request.stance), np.sign(request.sentiment)
        case = [2.0 * ((side, news) == (a, b)) for a in (1, -1) for b in (1, 0, -1)]
        blocks: list[Any] = [
            [name in holds for name in arrays["conditions"].tolist()],
            [2.0 * (strictness == level) for level in range(len(_SAY))],
            [*case, abs(request.stance) - 1, request.is_tentative, request.plural],
            np.outer(case, seen.get("direction", (0, 0))).ravel(),
            _SORT_WEIGHT * self._sorts(request),
        ]
        for name in arrays["impressions"]:
            mean = arrays[f"{name}.mean"]
            blocks.append(_times(arrays[f"{name}.axes"], seen.get(name, mean) - mean))
        return np.concatenate(blocks, dtype=np.float32)

    def _sorts(self, request: OpinionRequest) -> NDArray[np.float32]:
        weight, bias = self._arrays["sorts.weight"], self._arrays["sorts.bias"]
        if "topic" not in request.impression:
            return np.zeros_like(bias)
        odds: NDArray[np.float32] = np.exp(_times(weight, request.impression["topic"]) + bias)
        odds /= odds.sum()
        return odds


class Critic:
    def __init__(self, arrays: Arrays) -> None:
        arrays = {k: v.astype(np.float32) if v.dtype.kind == "f" else v for k, v in arrays.items()}
        self.senses, self._arrays = Senses(arrays), arrays
        self._rows = {phrase: row for row, phrase in enumerate(str(arrays["phrases"]).split("\n"))}

    def scorer(
        self, request: OpinionRequest, holds: Collection[str]
    ) -> Callable[[Sequence[str]], float]:
        arrays = self._arrays

        def taste_of(strictness: int) -> Any:
            signs = self.senses.signs(request, holds, strictness)
            hidden = np.maximum(_times(arrays["hidden.weight"], signs) + arrays["hidden.bias"], 0)
            return _times(arrays["taste.weight"], hidden) + arrays["taste.bias"]

        taste = np.average([taste_of(level) for level in range(len(_SAY))], axis=0, weights=_SAY)

        def score(words: Sequence[str]) -> float:
            rows = sorted(self._rows[each] for each in phrases(words) if each in self._rows)
            return float(taste[0] + arrays["vectors"][rows].sum(axis=0) @ taste[1:])

        return score


@cache
def bundled_critic() -> Critic:
    with np.load(BUNDLED) as file:
        return Critic(dict(file))


def save_critic(arrays: Mapping[str, Any], folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(folder / BUNDLED.name, **arrays)
    except OSError as error:
        raise GenerationError(
            f"The critic cannot be saved in {folder}: {error.strerror}"
        ) from error
    return folder / BUNDLED.name


def _times(matrix: NDArray[Any], vector: Any) -> NDArray[np.float32]:
    # Unlike `@`, einsum wakes no BLAS threads.
    product: NDArray[np.float32] = np.einsum("ij,j", matrix, vector)
    return product
