"""The figures for the restaurant conversation."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.cli.chat import RasaUrl, replies
from bot.cli.output import out, progress
from bot.errors import BotError

train = typer.Typer()
evaluate = typer.Typer()


@evaluate.command()
def chat(
    dialogues: Annotated[Path, typer.Argument(help="JSON lines in CamRest's format.")],
    venues: Annotated[Path, typer.Argument(help="The venue file; with --rasa, the server's own.")],
    first_id: Annotated[int, typer.Option(help="Lower ids were used in development.")] = 350,
    last_id: Annotated[int | None, typer.Option(help="The last dialogue to replay.")] = None,
    rasa_url: RasaUrl = None,
    mistakes: Annotated[bool, typer.Option("--mistakes", help="List what went wrong.")] = False,
) -> None:
    """Replay people's turns, and measure the slots held and the venues offered."""
    from agendas.schema import Agenda
    from bot.chat.evaluation import read_dialogues, replay
    from bot.cli.startup import action_runner
    from bot.context import Bot
    from bot.store.database import Database, sqlite_url
    from bot.venues import venues_of

    chosen = [
        dialogue
        for dialogue in read_dialogues(dialogues)
        if dialogue.turns
        and first_id <= dialogue.id <= (dialogue.id if last_id is None else last_id)
    ]
    if not chosen:
        raise BotError(
            f"{dialogues} has no dialogue in that range. Change --first-id or --last-id."
        )
    agenda = Agenda.model_construct(name="Evaluation", restaurants=venues)
    with TemporaryDirectory() as folder:
        database = Database.open(sqlite_url(Path(folder) / "chat.db"))
        with (
            replies(Bot(agenda, action_runner(), database, seed=0), rasa_url) as reply,
            progress() as bar,
        ):
            figures = replay(bar.track(chosen, description="Replaying"), venues_of(agenda), reply)
        database.close()
    for line in (*figures.mistakes, *figures.unfit_offers) if mistakes else ():
        out.print(line, soft_wrap=True)
    turns = figures.turns
    out.print(f"Dialogues: {len(chosen)}. Turns: {turns}")
    out.print(
        f"Cuisine, area and price all right: {figures.all_right} ({figures.all_right / turns:.1%})"
    )
    out.print(", ".join(f"{slot} {right / turns:.1%}" for slot, right in figures.right.items()))
    out.print(f"Venues offered: {figures.offers}, of which alternatives: {figures.alternatives}")
    out.print(f"Missing a constraint, and not called an alternative: {len(figures.unfit_offers)}")
    out.print(f"Median turn: {1000 * median(figures.seconds):.1f} ms")
    if figures.offer_seconds:
        out.print(f"Median turn that offers a venue: {1000 * median(figures.offer_seconds):.1f} ms")
