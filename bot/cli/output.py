"""Results go to standard output; progress and warnings go to standard error."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.errors import BotError

# Markup is off because most of what is printed is other people's text.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record, default=str), flush=True)


def warn(message: str) -> None:
    err.print(message, style="yellow", soft_wrap=True)


def progress() -> Progress:
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=err,
        transient=True,
        redirect_stdout=out.is_terminal,
        disable=not err.is_terminal,
    )


def track(steps: Sequence[int], caption: str) -> Iterator[int]:
    with progress() as bar:
        yield from bar.track(steps, description=caption)


@contextmanager
def train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = "Install Kibitz with its `train` extra."
        raise BotError(f"This needs {error.name}. {remedy}") from error
