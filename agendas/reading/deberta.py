"""DeBERTa-v3 (He, Gao and Chen, 2021) in eight bits, built from its published weights.

The published ONNX file is twice the download limit, so each layer is assembled here. That also
lets an adapter be merged in, and the position terms be computed once rather than for every text.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from agendas.reading.inference import Floats, open_session, side_by_side
from agendas.reading.model_files import BUNDLED, DEBERTA

HEADS, WIDTH = 12, 768
LAYERS = range(12)
MOST_TOKENS = 192  # room for the openings of two stories
EPSILON = 1e-7
VOCABULARY_FILE = "deberta-vocabulary.model"
PROJECTIONS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_NORMS = {"norm1": "attention.output.LayerNorm", "norm2": "output.LayerNorm"}
_START, _SEPARATOR = 1, 2
_EXACT_DISTANCES, _LONGEST_DISTANCE = 128, 511
_LEVELS = 63  # seven-bit weights, since AVX2 adds pairs of 8-bit products in 16 bits

# Scaling each token by its own peak keeps one loud token from drowning the others.
_PROJECT = """
    {p}_size = Abs({x})
    {p}_peak = ReduceMax<axes=[1]>({p}_size)
    {p}_unit = Div({x}, {p}_peak)
    {p}_product = com.microsoft.DynamicQuantizeMatMul({p}_unit, {p}_weight, {p}_step)
    {p}_scaled = Mul({p}_product, {p}_peak)
    {p} = Add({p}_scaled, {p}_bias)
"""
_SPLIT = """
    {p}_split = Reshape({p}, by_head)
    {p}_heads = Transpose<perm=[1, 0, 2]>({p}_split)
"""
# Scores by (token, distance) become scores by (token, token) when rows are read one place shorter.
_BY_POSITION = """
    {p}_near = Slice({p}_positions, nearest, furthest, two)
    {p}_by_distance = MatMul({p}_heads, {p}_near)
    {p}_flat = Reshape({p}_by_distance, flat)
    {p}_shifted = Slice({p}_flat, length, end, one)
    {p}_rows = Reshape({p}_shifted, shorter_rows)
    {p}_by_token = Slice({p}_rows, zero, length, two)
"""
_LAYER = f"""
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
layer (float[tokens, {WIDTH}] x) => (float[tokens, {WIDTH}] y)
<int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] two = {{2}}, int64[1] rest = {{-1}},
 int64[1] end = {{{2 * MOST_TOKENS**2}}}, int64[1] middle = {{{MOST_TOKENS}}},
 int64[1] heads = {{{HEADS}}}, int64[3] by_head = {{0, {HEADS}, -1}}, int64[2] flat = {{0, -1}}>
{{
    length = Shape<end=1>(x)
    nearest = Sub(middle, length)
    furthest = Add(middle, length)
    shorter_rows = Concat<axis=0>(heads, length, rest)
    {"".join((_PROJECT + _SPLIT).format(p=p, x="x") for p in ("query", "key", "value"))}
    {"".join(_BY_POSITION.format(p=p) for p in ("query", "key"))}
    keys = Transpose<perm=[0, 2, 1]>(key_heads)
    by_content = MatMul(query_heads, keys)
    position_to_content = Transpose<perm=[0, 2, 1]>(key_by_token)
    scores = Sum(by_content, query_by_token, position_to_content)
    attention = Softmax(scores)
    attended = MatMul(attention, value_heads)
    by_token = Transpose<perm=[1, 0, 2]>(attended)
    joined = Reshape(by_token, flat)
    {_PROJECT.format(p="mix", x="joined")}
    sum1 = Add(x, mix)
    mixed = LayerNormalization<epsilon={EPSILON:.7f}>(sum1, norm1_weight, norm1_bias)
    {_PROJECT.format(p="widen", x="mixed")}
    active = com.microsoft.Gelu(widen)
    {_PROJECT.format(p="narrow", x="active")}
    sum2 = Add(mixed, narrow)
    y = LayerNormalization<epsilon={EPSILON:.7f}>(sum2, norm2_weight, norm2_bias)
}}
"""


class Checkpoint:
    """The published weights. The file is mapped only while it is read, to keep memory low."""

    def __init__(self) -> None:
        self._path = DEBERTA.fetch("model.safetensors")
        self._embedding_norm = self.pair("deberta.embeddings.LayerNorm")
        positions = self.tensor("deberta.encoder.rel_embeddings.weight")
        positions = _normalise(positions, *self.pair("deberta.encoder.LayerNorm"))
        self.positions = positions[_buckets(np.arange(-MOST_TOKENS, MOST_TOKENS + 1))]

    def tensor(self, name: str) -> Floats:
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(name), dtype=np.float32)

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def layer(self, number: int) -> dict[str, Floats]:
        """A layer's tensors, with attention's scale folded into the query."""
        tensors: dict[str, Floats] = {}
        for short, name in (PROJECTIONS | _NORMS).items():
            weight, bias = self.pair(f"deberta.encoder.layer.{number}.{name}")
            scale = (3 * WIDTH / HEADS) ** -0.5 if short == "query" else 1
            tensors |= {f"{short}_weight": weight * scale, f"{short}_bias": bias * scale}
        for side, other, order in (("query", "key", -1), ("key", "query", 1)):
            table = self.positions[::order] @ tensors[f"{other}_weight"].T
            table = (table + tensors[f"{other}_bias"]).reshape(-1, HEADS, WIDTH // HEADS)
            tensors[f"{side}_positions"] = np.ascontiguousarray(table.transpose(1, 2, 0))
        return tensors

    def embed(self, ids: Sequence[int]) -> Floats:
        with safe_open(self._path, "numpy") as file:
            table = file.get_slice("deberta.embeddings.word_embeddings.weight")
            rows = np.concatenate([table[n : n + 1] for n in ids]).astype(np.float32)
        return _normalise(rows, *self._embedding_norm)


class Stack:
    """Some of the layers, with any adapter matrices named like "11.query.up" merged in."""

    def __init__(self, checkpoint: Checkpoint, numbers: range, adapter: Mapping[str, Floats]):
        self._checkpoint = checkpoint

        def load(number: int) -> InferenceSession:
            with TemporaryDirectory() as folder:  # a session made from bytes keeps a copy of them
                path = Path(folder, "layer.onnx")
                path.write_bytes(self._build(number, adapter))
                return open_session(path)

        self._layers = side_by_side(load, numbers)

    def run(self, embedded: Floats) -> list[Floats]:
        """The states after each layer, tokens × WIDTH."""
        states = [embedded]
        for layer in self._layers:
            states += layer.run(None, {"x": states[-1]})
        return states[1:]

    def _build(self, number: int, adapter: Mapping[str, Floats]) -> bytes:
        tensors = self._checkpoint.layer(number)
        for name in PROJECTIONS:
            weight, key = tensors[f"{name}_weight"], f"{number}.{name}"
            if f"{key}.up" in adapter:
                weight += adapter[f"{key}.up"].astype(np.float32) @ adapter[f"{key}.down"]
            tensors |= _quantise(name, weight)
        model = onnx.parser.parse_model(_LAYER)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(tensor, name) for name, tensor in tensors.items()
        )
        serialised: bytes = model.SerializeToString()
        return serialised


class PairTokenizer:
    def __init__(self) -> None:
        self._pieces = SentencePieceProcessor(model_file=str(BUNDLED / VOCABULARY_FILE))

    def encode(self, premise: str, hypothesis: str) -> list[int]:
        """The premise is cut to fit."""
        first, second = self._pieces.encode(premise), self._pieces.encode(hypothesis)
        second = second[: MOST_TOKENS // 2]
        return [_START, *first[: MOST_TOKENS - 3 - len(second)], _SEPARATOR, *second, _SEPARATOR]


def _buckets(distances: NDArray[np.int_]) -> NDArray[np.int_]:
    """Rows of the position table. Far distances share them, on a logarithmic scale."""
    exact, size = _EXACT_DISTANCES, np.abs(distances)
    far = np.log(np.maximum(size, exact) / exact) / np.log(_LONGEST_DISTANCE / exact)
    steps = np.minimum(size, exact) + np.ceil(far * (exact - 1)).astype(int)
    rows: NDArray[np.int_] = 2 * exact + np.sign(distances) * steps
    return rows


def _quantise(name: str, weight: Floats) -> dict[str, Floats]:
    step = np.abs(weight).max(axis=1) / _LEVELS
    levels = np.rint(weight / step[:, None]).astype(np.int8)
    return {f"{name}_weight": levels.T, f"{name}_step": step}


def _normalise(rows: Floats, weight: Floats, bias: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    unit: Floats = centred / np.sqrt(centred.var(axis=1, keepdims=True) + EPSILON)
    return unit * weight + bias
