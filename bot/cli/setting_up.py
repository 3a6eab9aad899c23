"""Commands for a first look, a first agenda, and checking it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text

from bot.cli.options import AgendaPath, Seed
from bot.cli.output import err, out
from bot.cli.startup import action_runner

if TYPE_CHECKING:
    from bot.checking import Note

app = typer.Typer()

_MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "fault": ("✗", "red")}


@app.command()
def demo(seed: Seed = None) -> None:
    """Run the whole pipeline on a fictional town's news and venues. Needs no account."""
    from bot.cli.draft_view import print_post
    from bot.demo.town import run_demo
    from bot.explaining import describe_xor

    err.print("Reading a fictional town's news…", style="dim", end="\n\n")
    result = run_demo(action_runner(), seed)
    stances = "; ".join(f"{topic.stance} {topic.name}" for topic in result.agenda.topics)
    out.print(f"{result.agenda.name} is {stances}.", end="\n\n")
    for story in result.stories:
        out.print(story.title, style="bold")
        if story.draft:
            out.print(f"    {describe_xor(story.draft) or story.reason}", style="dim")
            print_post(story.draft.text)
        else:
            out.print(f"    no comment ({story.outcome}): {story.reason}", style="dim")
        out.print()
    out.print("From its food guide", style="bold")
    for description in result.descriptions:
        print_post(description)
    err.print("\nNothing was posted or kept. `kibitz init` starts your own bot.", style="dim")


@app.command()
def init(
    path: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("agenda.yaml"),
    example: Annotated[
        Literal["campaign", "fan-club", "food-guide"], typer.Option(help="What to start from.")
    ] = "campaign",
) -> None:
    """Write a starter agenda."""
    from agendas.starter import write_starter

    for written in write_starter(example, path):
        out.print(f"Wrote {written}.")
    out.print(f"Put in your own topics and feeds, then run `kibitz check {path}`.")


@app.command()
def check(
    agenda: AgendaPath,
    offline: Annotated[
        bool, typer.Option("--offline", help="Leave out feeds and accounts.")
    ] = False,
) -> None:
    """Check an agenda, its feeds and its accounts. Exits with 1 on any fault."""
    from agendas.loading import load_agenda
    from bot.checking import check_files, check_network
    from bot.context import Bot

    bot = Bot(load_agenda(agenda))
    out.print(bot.agenda.name, style="bold")
    levels = [_show(note) for note in check_files(bot)]
    if not offline:
        levels += [_show(note) for note in check_network(bot, _confirm)]
    raise typer.Exit(int("fault" in levels))


def _show(note: "Note") -> str:
    out.print(Text.assemble(_MARKS[note.level], " ", note.text), soft_wrap=True)
    return note.level


def _confirm(question: str) -> bool:
    return sys.stdin.isatty() and typer.confirm(question)
