"""Stopwatches for calls and for whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar
from unittest.mock import patch

T = TypeVar("T")

KIBITZ = Path(sys.executable).with_name("kibitz")


@dataclass(frozen=True)
class Process:
    seconds: float
    peak_megabytes: float


def seconds_each(call: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    seconds = []
    for each in inputs:
        start = time.perf_counter()
        call(each)
        seconds.append(time.perf_counter() - start)
    return seconds


def run_process(*command: object, repeats: int = 1) -> Process:
    """The median time of a command, whose output is thrown away. Memory is as Linux counts it."""
    seconds, peak = [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        peak = max(peak, usage.ru_maxrss)
    return Process(median(seconds), peak / 1000)


@contextmanager
def scratch_store() -> Iterator[Path]:
    """An empty data folder, so that no benchmark touches the user's own state."""
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, KIBITZ_DATA=folder, KIBITZ_DATABASE_URL=""),
    ):
        yield Path(folder)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
