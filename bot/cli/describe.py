"""`kibitz describe`."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import AsJson, Seed
from bot.cli.output import print_json, progress, warn
from generation.sclstm.styles import Controls, Style

if TYPE_CHECKING:
    from generation.venues.venue import Venue

app = typer.Typer()

ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", help="A folder from `kibitz train descriptions`.", show_default=False),
]


@app.command()
def describe(
    mr: Annotated[
        str | None,
        typer.Argument(metavar="[MR]", help="Such as 'name\\[The Mill], eatType\\[pub]'."),
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="Venues as CSV, JSON or GeoJSON, or MRs.")
    ] = None,
    style: Annotated[
        Style, typer.Option(help="Varied, plain, or one of the paper's five systems.")
    ] = Style.VARIED,
    first_word: Annotated[
        str | None, typer.Option(help="Start with this word; `name` is the venue's name.")
    ] = None,
    sentences: Annotated[int | None, typer.Option(min=1, max=4, help="How many.")] = None,
    formulation: Annotated[
        list[str] | None, typer.Option(help="Say a fact with this word, such as inexpensive.")
    ] = None,
    max_length: Annotated[
        int | None, typer.Option(min=1, help="In characters. Facts are left out to fit.")
    ] = None,
    model: ModelFolder = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Describe restaurants."""
    if (mr is None) == (source is None):
        raise typer.BadParameter("Give either an MR or --from FILE.")
    from generation.sclstm.describer import Describer

    describer = Describer.load(model)
    subjects = _read(source, describer.model.config.domain is None) if source else [mr or ""]
    controls = Controls(first_word, sentences, tuple(formulation or ()))
    descriptions = describer.describe_many(
        subjects, random.Random(seed), style, controls, max_length
    )
    fallbacks, shown = 0, set[str]()
    with progress() as bar:
        task = bar.add_task("Describing", total=len(subjects), visible=source is not None)
        for description in descriptions:
            fallbacks += description.fallback
            for message in description.unsaid:
                if (warning := f"{description.name}: {message}.") not in shown:
                    shown.add(warning)
                    warn(warning)
            if as_json:
                print_json(vars(description))
            else:
                print(description.text)
            bar.advance(task)
    if fallbacks:
        warn(f"The fallback wording served for {fallbacks:,} of {len(subjects):,}.")


def _read(path: Path, as_venues: bool) -> Sequence["Venue | str"]:
    from generation.venues.files import read_mrs, read_venues

    if not as_venues:
        return read_mrs(path)
    # What cannot be said is reported with each description.
    venues, warnings = read_venues(path, check_wording=False)
    for warning in warnings:
        warn(warning)
    return venues
