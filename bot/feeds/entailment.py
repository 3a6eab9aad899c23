"""The published inference model, without the reader's adapter."""

from functools import cache

from scipy.special import ndtr

from agendas.reading.deberta import Encoder, PairTokenizer


def entailment(premise: str, hypothesis: str) -> float:
    """The log-odds that the hypothesis follows."""
    tokenizer, encoder = _load()
    pooler, head = encoder.checkpoint.pair("pooler.dense"), encoder.checkpoint.pair("classifier")
    pooled = pooler[0] @ encoder.encode(tokenizer.encode(premise, hypothesis))[0] + pooler[1]
    follows, does_not = head[0] @ (pooled * ndtr(pooled)) + head[1]  # GELU
    return float(follows - does_not)


@cache
def _load() -> tuple[PairTokenizer, Encoder]:
    return PairTokenizer(), Encoder({})
