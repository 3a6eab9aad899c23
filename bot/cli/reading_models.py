"""Training and measuring the models that read the news."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from bot import models
from bot.cli.options import ArticleFiles, AsJson
from bot.cli.output import err, out, print_json, track, train_extra
from bot.errors import BotError
from bot.paths import data_folder

if TYPE_CHECKING:
    from agendas.reading.reader import Reader
    from agendas.reading.training.evaluation import Share
    from agendas.reading.training.examples import Example

train = typer.Typer()
evaluate = typer.Typer()

OutFolder = Annotated[
    Path | None, typer.Option("--out", help="By default, the folder that the bot reads from.")
]
TrainingSeed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Makes it repeatable.")]


@train.command("topics")
def train_topics(
    files: Annotated[list[Path], typer.Argument(help="Articles: JSONL, feed, HTML or text files.")],
    folder: OutFolder = None,
    topics: Annotated[int | None, typer.Option(min=2, max=500, help="How many to find.")] = None,
    seed: TrainingSeed = 0,
) -> None:
    """Rebuild the topic model from your own articles."""
    from agendas.reading.training.topics import train_topic_model
    from bot.inputs import read_input

    articles = []
    for entry in (entry for path in files for entry in read_input(str(path))):
        if isinstance(entry, BotError):
            raise entry
        articles.append(entry[1])
    folder = _writable(folder)
    model = train_topic_model(articles, topics, seed, track)
    path = model.save(folder)
    for lemmas in model.summaries():
        out.print(", ".join(lemmas))
    out.print(f"Saved {len(model.word_weight)} topics from {len(articles)} articles in {path}.")


@train.command("reading")
def train_reading(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Corrections: JSONL of title, text, topic, label.")
    ] = None,
    folder: OutFolder = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Relearn the whole bundled corpus too.")
    ] = False,
    articles: ArticleFiles = None,
    seed: TrainingSeed = 0,
) -> None:
    """Teach the reader your corrections."""
    from agendas.reading.reader import Reader
    from agendas.reading.training import examples

    texts = examples.read_articles(articles or [])
    corrections = [e for path in files or [] for e in examples.read_examples(path, texts)]
    if not corrections and not from_scratch:
        raise BotError("There is nothing to learn. Give a file from `kibitz corrections`.")
    corpus = examples.read_corpus(texts) if from_scratch else []
    folder = _writable(folder)

    with train_extra():
        from agendas.reading.training.reading import Training, save_reading_model

    bundled = Reader.load()
    training = Training(bundled.topic_model, seed, track)
    if from_scratch:
        weights = training.from_scratch(corpus + corrections)
    else:
        weights = training.onward(corrections)
    out.print(f"Saved {save_reading_model(weights, folder)}.")
    if corrections:
        before, after = (_agreeing(r, corrections) for r in (bundled, Reader.load(folder)))
        out.print(f"Read as you labelled them: {after} of {len(corrections)}, from {before}.")


@evaluate.command("reading")
def evaluate_reading(
    labels: Annotated[
        Path, typer.Argument(help="JSONL of topic, label, and an article or its id.")
    ],
    articles: ArticleFiles = None,
    topics: Annotated[
        Path | None, typer.Option(help="Keywords by topic; topics.json beside LABELS by default.")
    ] = None,
    keywords: Annotated[bool, typer.Option(help="Whether topics have their keywords.")] = True,
    folder: Annotated[
        Path | None, typer.Option("--models", help="By default, those that the bot uses.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw a PNG beside three other methods (fetches 2 GB).")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure aboutness, direction and silence on labelled articles."""
    from agendas.reading.reader import Reader
    from agendas.reading.training import evaluation, examples

    if not articles and (beside := labels.with_name("articles.jsonl.gz")).exists():
        articles = [beside]
    labelled = examples.read_examples(labels, examples.read_articles(articles or []))
    if not labelled:
        raise BotError(f"{labels} has no labelled articles.")
    if not keywords:
        labelled = [example.model_copy(update={"keywords": ()}) for example in labelled]
    elif topics or labels.with_name("topics.json").exists():
        labelled = examples.with_keywords(labelled, topics or labels.with_name("topics.json"))
    reader = Reader.load(folder) if folder else models.reader()
    with err.status(f"Reading {len(labelled)} articles"):
        results = evaluation.read_all(reader, labelled)
    shares = evaluation.measure(results) + evaluation.calibration_bands(results)
    if plot:
        with train_extra():
            from agendas.reading.training.comparison import compare

        _writable(plot.parent)
        shares += compare(reader, labelled, plot, track)
    _report(shares, as_json)


def _agreeing(reader: "Reader", corrections: Sequence["Example"]) -> int:
    from agendas.reading.training.evaluation import read_all

    return sum(result.as_labelled for result in read_all(reader, corrections))


def _report(shares: Sequence["Share"], as_json: bool) -> None:
    table = Table("Measure", "Count", "Share", "95% interval", box=None)
    for share in shares:
        if as_json:
            print_json(vars(share) | {"interval": share.interval})
        elif share.total:
            low, high = share.interval
            counts = f"{share.count}/{share.total}", f"{share.count / share.total:.1%}"
            table.add_row(share.measure, *counts, f"{low:.1%} to {high:.1%}")
    if not as_json:
        out.print(table)


def _writable(folder: Path | None) -> Path:
    """Checked before the work, so that none is lost."""
    folder = folder or data_folder() / "models"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BotError(f"Cannot write in {folder}: {error.strerror}.") from error
    return folder
