"""`pause`, `resume`, `retract` and `settle`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from bot.cli.options import AgendaPath, DraftId
from bot.cli.output import out, warn

app = typer.Typer()


@app.command()
def pause(agenda: AgendaPath) -> None:
    """Stop all sending until `resume`. Reading and drafting go on."""
    from bot.cli.startup import open_bot
    from bot.delivery import controls

    bot = open_bot(agenda)
    controls.pause(bot, datetime.now(UTC))
    out.print(f"{bot.agenda.name} is paused. Nothing is sent until `kibitz resume`.")


@app.command()
def resume(agenda: AgendaPath) -> None:
    """Send again after `pause`, and retry any channel that was stopped."""
    from bot.cli.startup import open_bot
    from bot.delivery import controls

    bot = open_bot(agenda)
    controls.resume(bot)
    out.print(f"{bot.agenda.name} will send at its usual pace.")


@app.command()
def retract(agenda: AgendaPath, draft_id: DraftId) -> None:
    """Delete a published post wherever that is possible."""
    from bot.cli.startup import open_bot
    from bot.delivery import controls

    events = controls.retract(open_bot(agenda), draft_id)
    for event in events:
        warn(str(event)) if event.is_problem else out.print(str(event))
    if not events:
        out.print(f"Draft {draft_id} was already retracted.")
    if any(event.result == "failed" for event in events):
        raise typer.Exit(1)


@app.command()
def settle(
    agenda: AgendaPath,
    draft_id: DraftId,
    sent: Annotated[bool, typer.Option("--sent", help="The post is there.")] = False,
    resend: Annotated[bool, typer.Option("--resend", help="It is not there: send it.")] = False,
    drop: Annotated[bool, typer.Option("--drop", help="It is not there: leave it.")] = False,
    channel: Annotated[str | None, typer.Option(help="Needed if several are held.")] = None,
) -> None:
    """Say what became of a send that is held because its result is unknown."""
    from bot.cli.startup import open_bot
    from bot.delivery import controls

    if sent + resend + drop != 1:
        raise typer.BadParameter("Give one of --sent, --resend and --drop.")
    choice = "sent" if sent else "resend" if resend else "drop"
    name = controls.settle(open_bot(agenda), draft_id, controls.Settlement(choice), channel)
    outcome = {"sent": "marked as sent", "resend": "will be sent again", "drop": "dropped"}[choice]
    out.print(f"Draft {draft_id}, {name}: {outcome}.")
