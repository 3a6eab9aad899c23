"""`kibitz train descriptions` and `kibitz evaluate descriptions`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import TaskID
from rich.table import Table

from bot.cli.describe import ModelFolder
from bot.cli.options import AsJson
from bot.cli.output import err, out, print_json, progress
from generation.sclstm.settings import PRESETS, Preset
from generation.sclstm.styles import Style

train = typer.Typer()
evaluate = typer.Typer()

Pairs = Annotated[Path, typer.Argument(metavar="FILE", help="A table of MRs and texts: mr, ref.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]

_TABLES = {
    "Table 3: overlap with the references": ["BLEU", "NIST", "METEOR", "ROUGE-L", "CIDEr"],
    "Table 5: slot errors": [
        "ERR sc %",
        "ERR rule %",
        "ERR sc % unranked",
        "ERR rule % unranked",
        "Fallback %",
    ],
    "Table 6: diversity": ["Word types", "TTR", "MATTR", "MTLD"],
}


@train.command("descriptions")
def train_descriptions(
    pairs: Pairs,
    folder: Annotated[Path, typer.Option("--out", help="The model's folder.")],
    preset: Annotated[
        Preset,
        typer.Option(
            help="`default` learns any domain; `paper` does so with the paper's character-level "
            "network; `restaurants` rebuilds the bundled model from E2E."
        ),
    ] = Preset.DEFAULT,
    hidden: Annotated[int | None, typer.Option(min=1, help="Units in the cell.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Of the generator.")] = None,
    seed: Seed = 0,
) -> None:
    """Train an SC-LSTM. Run it again after an interruption, and it resumes."""
    from generation.sclstm.domain import Domain
    from generation.sclstm.examples import read_references
    from generation.sclstm.restaurants.corpus import VARIED_TEXTS, restaurant_corpus
    from generation.sclstm.training import train as train_model

    settings = PRESETS[preset]
    settings = replace(settings, hidden=hidden or settings.hidden, epochs=epochs or settings.epochs)
    references = read_references(pairs)
    with progress() as bar:
        tasks: dict[str, TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bar.add_task(stage.capitalize(), total=total)
            bar.update(tasks[stage], completed=done)
            if bar.disable and done % max(1, total // 10) == 0:
                err.print(f"{stage}: {done:,} of {total:,}")

        if preset is Preset.RESTAURANTS:
            domain, corpus = None, restaurant_corpus(references, VARIED_TEXTS, seed, report)
        else:
            domain = Domain.of(references)
            corpus = domain.corpus(references)
        err.print(
            f"The generator learns from {len(corpus.models):,} texts, and the classifiers from "
            f"{len(corpus.others):,} more."
        )
        train_model(corpus, domain, settings, folder, seed, report)
    out.print(f"Saved. Use it with: kibitz describe --model {folder} MR", soft_wrap=True)


@evaluate.command("descriptions")
def evaluate_descriptions(
    pairs: Pairs,
    style: Annotated[
        list[Style] | None,
        typer.Option(help="Score this style. Without --style or --outputs, all are scored."),
    ] = None,
    outputs: Annotated[
        list[Path] | None, typer.Option(help="Score another system's table of MRs and texts.")
    ] = None,
    meteor: Annotated[bool, typer.Option(help="METEOR is slow, and needs Java.")] = True,
    model: ModelFolder = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Print Tables 3 to 6 of Deriu and Cieliebak (2018)."""
    from generation.sclstm.describer import Describer
    from generation.sclstm.evaluation.report import Evaluation
    from generation.sclstm.examples import read_references

    evaluation = Evaluation(Describer.load(model), read_references(pairs), meteor)
    styles = style or ([] if outputs else list(Style))
    rows: dict[str, Mapping[str, float]] = {}
    with progress() as bar:
        for each in bar.track(styles, description="Our systems"):
            rows[each] = evaluation.of_style(each, seed)
        for path in bar.track(outputs or [], description="Other systems"):
            rows[path.name] = evaluation.of_outputs(path)
    rows["people"] = evaluation.of_people(seed)
    accuracy = evaluation.classifier_accuracy()
    if as_json:
        for system, figures in (rows | {"classifiers": accuracy}).items():
            print_json({"system": system, **figures})
        return
    tables = [_table(title, columns, rows) for title, columns in _TABLES.items()]
    by_attribute = {attribute: {"Accuracy": value} for attribute, value in accuracy.items()}
    tables.insert(1, _table("Table 4: classifiers", ["Accuracy"], by_attribute))
    out.print(*tables)


def _table(title: str, columns: list[str], rows: Mapping[str, Mapping[str, float]]) -> Table:
    columns = [column for column in columns if any(column in row for row in rows.values())]
    table = Table("", *columns, title=title)
    for name, row in rows.items():
        cells = [f"{round(row[column], 4):.4g}" if column in row else "" for column in columns]
        if any(cells):
            table.add_row(name, *cells)
    return table
