"""How the neural models run: one text at a time on one core, and texts side by side.

Eight-bit activations are scaled by the largest value in a call, so a padded batch would make an
article's reading depend on its neighbours.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4


def open_session(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # an arena for each session would never be given back
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    threads = min(len(items), os.cpu_count() or 1, _MOST_THREADS)
    if threads < 2 or os.environ.get("OMP_NUM_THREADS") == "1":
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
