"""Fitting the critic to rated opinions."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from generation.errors import GenerationError
from generation.grammar.conditions import BOOSTS
from generation.grammar.critic import Senses, phrases
from generation.grammar.occasion import Occasion
from generation.grammar.request import OpinionRequest

Arrays = dict[str, NDArray[Any]]
Track = Callable[[range, str], Iterable[int]]

RATED = Path(__file__).with_name("rated")

_AXES = {"chances": 0, "signs": 9, "topic": 16, "gist": 48}  # principal ones; 0 keeps it whole
_FEWEST = 3  # opinions with a phrase, for it to be learnt
_WIDTH, _HIDDEN, _KEPT_WIDTH = 32, 128, 48
_MEMBERS, _EPOCHS, _BATCH, _RATE = 6, 14, 64, 4e-3
_DROPPED_PHRASES = 0.2
_GLADLY, _RANKED = 0.5, 0.3  # the weights of two losses, beside that of being postable
_SHOWINGS = (1, 1, 2)  # in an epoch, by strictness
_UNRATED = -1


@dataclass(frozen=True)
class Rated:
    request: OpinionRequest
    ratings: dict[str, int]  # by an opinion's words: 0 would not be posted, 1 would, 2 gladly
    strictness: int = 0  # at 1 any listed fault means 0, and at 2 so does what a line only implies


class _Network(nn.Module):
    def __init__(self, phrase_count: int, sign_count: int) -> None:
        super().__init__()
        self.vectors = nn.EmbeddingBag(phrase_count + 1, 1 + _WIDTH, mode="sum", padding_idx=0)
        nn.init.normal_(self.vectors.weight, std=0.01)
        self.hidden, self.taste = nn.Linear(sign_count, _HIDDEN), nn.Linear(_HIDDEN, 2 + _WIDTH)
        self.taste.bias.data[1] = 1.0  # so that it starts from what suits every story
        self.gladly = nn.Parameter(torch.tensor(-2.0))

    def loss(self, signs: Tensor, rows: Tensor, ratings: Tensor, strictness: Tensor) -> Tensor:
        hidden = self.hidden(functional.dropout(signs, 0.15)).relu()
        taste = self.taste(functional.dropout(hidden, 0.3))[:, None]  # story, 1, width
        kept = rows * (torch.rand(rows.shape) > _DROPPED_PHRASES)  # story, opinion, phrase
        said = self.vectors(kept.flatten(0, 1)).unflatten(0, rows.shape[:2])
        scores = taste[..., 0] + (said * taste[..., 1:]).sum(-1)  # story, opinion
        is_rated = ratings != _UNRATED
        miss = functional.binary_cross_entropy_with_logits
        postable = miss(scores[is_rated], (ratings[is_rated] > 0).float())
        is_graded = (is_rated & (strictness != 1)[:, None]).float()  # some at 1 gave no 2s
        gladly = miss(scores + self.gladly, (ratings > 1).float(), is_graded, reduction="sum")
        # Within one story, a rater's severity cancels out.
        is_better = (ratings[:, :, None] > ratings[:, None]) & is_rated[:, None]
        margins = functional.softplus(scores[:, None] - scores[:, :, None])
        ranked = (margins * is_better * (1 + (ratings == 0)[:, None])).sum()
        return postable + (_GLADLY * gladly + _RANKED * ranked) / is_rated.sum()


def fit_critic(
    examples: Sequence[Rated], topics: Sequence[tuple[NDArray[Any], str]], seed: int, track: Track
) -> Arrays:
    """`topics` are embeddings of names, each with its sort."""
    if not any(example.request.story for example in examples):
        raise GenerationError("A critic needs opinions that were rated under a story.")
    torch.manual_seed(seed)
    arrays = _fit_sorts(topics) | _fit_axes([e.request for e in examples])
    arrays["conditions"] = np.array(sorted(BOOSTS))
    senses = Senses(arrays)
    examples = [e for e in examples for _ in range(_SHOWINGS[e.strictness])]
    signs = []
    for example in examples:
        holds = Occasion(example.request, senses.sort(example.request)).holds
        signs.append(senses.signs(example.request, holds, example.strictness))
    known, rows = _numbered(examples)
    ratings = pad_sequence([torch.tensor([*e.ratings.values()]) for e in examples], True, _UNRATED)
    strictness = torch.tensor([example.strictness for example in examples])
    lessons = torch.tensor(np.array(signs)), rows, ratings, strictness
    members = [
        _train(_Network(len(known), len(signs[0])), lessons)
        for _ in track(range(_MEMBERS), "Training")
    ]
    arrays |= _merged(members) | {"phrases": np.array("\n".join(known))}
    return {k: v.astype(np.float16) if v.dtype.kind == "f" else v for k, v in arrays.items()}


def _fit_sorts(topics: Sequence[tuple[NDArray[Any], str]]) -> Arrays:
    sorts, labels = np.unique([sort for _, sort in topics], return_inverse=True)
    embeddings = torch.tensor(np.array([embedding for embedding, _ in topics]))
    model = nn.Linear(embeddings.shape[1], len(sorts))
    optimiser = torch.optim.AdamW(model.parameters(), 0.1, weight_decay=0.01)
    for _ in range(300):
        optimiser.zero_grad()
        torch.autograd.backward(functional.cross_entropy(model(embeddings), torch.tensor(labels)))
        optimiser.step()
    return {"sorts": sorts} | {f"sorts.{k}": v.numpy() for k, v in model.state_dict().items()}


def _fit_axes(requests: Sequence[OpinionRequest]) -> Arrays:
    arrays = {"impressions": np.array(list(_AXES))}
    for name, count in _AXES.items():
        seen = np.array([r.impression[name] for r in requests if name in r.impression])
        axes = 1.5 * np.eye(seen.shape[1])
        if count:
            spread = seen.std(axis=0) + 1e-3
            standard = (seen - seen.mean(axis=0)) / spread
            variances, directions = np.linalg.eigh(standard.T @ standard / len(seen))
            variances = variances[-count:].clip(1e-3)
            # Half whitened, so that the lesser axes count without drowning the rest.
            scales = 0.5 / (variances * variances.mean()) ** 0.25
            axes = directions[:, -count:].T * scales[:, None] / spread
        arrays |= {f"{name}.mean": seen.mean(axis=0), f"{name}.axes": axes}
    return arrays


def _numbered(examples: Sequence[Rated]) -> tuple[list[str], Tensor]:
    """The phrases worth learning, and their numbers by story and opinion. 0 pads."""
    said = [[sorted(phrases(words.split())) for words in e.ratings] for e in examples]
    counts = Counter(phrase for story in said for opinion in story for phrase in opinion)
    known = sorted(phrase for phrase, count in counts.items() if count >= _FEWEST)
    numbers = {phrase: number for number, phrase in enumerate(known, 1)}
    longest = max(len(opinion) for story in said for opinion in story)
    rows = np.zeros((len(said), max(map(len, said)), longest), dtype=np.int32)
    for story, opinions in zip(rows, said, strict=True):
        for row, opinion in zip(story, opinions, strict=False):
            row[: len(opinion)] = [numbers.get(phrase, 0) for phrase in opinion]
    return known, torch.tensor(rows)


def _train(network: _Network, lessons: Sequence[Tensor]) -> _Network:
    others = [p for name, p in network.named_parameters() if not name.startswith("vectors")]
    groups = [
        {"params": network.vectors.parameters(), "weight_decay": 15.0},
        {"params": others, "weight_decay": 0.05},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    batches = [
        b for _ in range(_EPOCHS) for b in torch.split(torch.randperm(len(lessons[0])), _BATCH)
    ]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        torch.autograd.backward(network.loss(*(column[batch] for column in lessons)))
        optimiser.step()
        schedule.step()
    return network.requires_grad_(False)


def _merged(members: Sequence[_Network]) -> Arrays:
    """One network that gives the members' mean score, with the vectors cut to their main axes."""
    vectors = torch.cat([m.vectors.weight[1:] for m in members], 1) * (1 - _DROPPED_PHRASES)
    axes = torch.linalg.svd(vectors, full_matrices=False).Vh[:_KEPT_WIDTH]
    level = torch.cat([m.taste.weight[:1] for m in members], 1)
    shares = zip(axes.chunk(len(members), 1), members, strict=True)
    weight = torch.cat([share @ m.taste.weight[1:] for share, m in shares], 1)
    bias = axes @ torch.cat([m.taste.bias[1:] for m in members])
    level_bias = torch.stack([m.taste.bias[:1] for m in members]).sum(0)
    merged = {
        "vectors": vectors @ axes.T,
        "hidden.weight": torch.cat([m.hidden.weight for m in members]),
        "hidden.bias": torch.cat([m.hidden.bias for m in members]),
        "taste.weight": torch.cat([level, weight]) / len(members),
        "taste.bias": torch.cat([level_bias, bias]) / len(members),
    }
    return {name: tensor.numpy() for name, tensor in merged.items()}
