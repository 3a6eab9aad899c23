"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AgendaPath = Annotated[Path, typer.Argument(metavar="AGENDA", help="The agenda's YAML file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Seed = Annotated[int | None, typer.Option(help="Makes the wording repeatable.")]
