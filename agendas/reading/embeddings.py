"""Sentence embeddings by MiniLM."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from agendas.reading.inference import Floats, open_session, side_by_side
from agendas.reading.model_files import MINILM

DIMENSIONS = 384
_MOST_TOKENS = 128
_REMEMBERED = 2000


class Embedder:
    def __init__(self) -> None:
        self._session = open_session(MINILM.fetch("onnx/model_quantized.onnx"))
        self._tokenizer = Tokenizer.from_file(str(MINILM.fetch("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        # A story is met as a teaser, by each agenda, and whenever a later one resembles it.
        self.embed_one = lru_cache(maxsize=_REMEMBERED)(self._embed_one)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, one row for each text."""
        rows = side_by_side(self.embed_one, texts)
        return np.array(rows, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def _embed_one(self, text: str) -> Floats:
        start = text[: 12 * _MOST_TOKENS].encode(errors="ignore").decode()  # no lone surrogates
        ids = np.array([self._tokenizer.encode(start).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean: Floats = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
