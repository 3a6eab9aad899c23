"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AgendaPath = Annotated[Path, typer.Argument(metavar="AGENDA", help="The agenda's YAML file.")]
AgendaPaths = Annotated[list[Path], typer.Argument(metavar="AGENDA...", help="YAML files.")]
DraftId = Annotated[int, typer.Argument(metavar="DRAFT", help="A number from `kibitz drafts`.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Seed = Annotated[int | None, typer.Option(help="Makes the wording repeatable.")]
ArticleFiles = Annotated[
    list[Path] | None,
    typer.Option("--articles", help="JSONL with the text of articles that are given by id."),
]
