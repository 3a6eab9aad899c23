"""Commands for reading and deciding on drafts."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import typer

from bot.cli.draft_view import (
    draft_record,
    match_record,
    print_draft,
    print_explanation,
)
from bot.cli.options import AgendaPath, AsJson, DraftId, Seed
from bot.cli.output import err, out, print_json, warn
from bot.cli.startup import open_bot

app = typer.Typer()

DraftIds = Annotated[
    list[int], typer.Argument(metavar="DRAFT...", help="Numbers from `kibitz drafts`.")
]


@app.command()
def drafts(
    agenda: AgendaPath,
    everything: Annotated[
        bool, typer.Option("--all", help="Include published, rejected, expired and retracted ones.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the newest so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the drafts that have not gone out yet."""
    from bot import review
    from bot.store.drafts import DraftStatus

    statuses = list(DraftStatus) if everything else [*review.OPEN, DraftStatus.SENDING]
    found = review.list_drafts(open_bot(agenda), statuses, limit)
    for draft in found:
        if as_json:
            print_json(draft_record(draft))
        else:
            print_draft(draft)
    if not found:
        err.print("No drafts are waiting.")


@app.command()
def approve(agenda: AgendaPath, ids: DraftIds) -> None:
    """Approve drafts. `kibitz run` publishes them as the agenda's pace allows."""
    from bot import review

    bot = open_bot(agenda)
    review.approve(bot, ids, datetime.now(UTC))
    out.print(f"Approved {', '.join(map(str, ids))}. `kibitz run` publishes what is approved.")
    if not bot.agenda.channels:
        warn("The agenda has no `channels` yet, so there is nowhere to publish.")


@app.command()
def reject(agenda: AgendaPath, ids: DraftIds) -> None:
    """Reject drafts."""
    from bot import review

    review.reject(open_bot(agenda), ids, datetime.now(UTC))
    out.print(f"Rejected {', '.join(map(str, ids))}.")


@app.command()
def edit(
    agenda: AgendaPath,
    draft: DraftId,
    text: Annotated[str, typer.Argument(help="The whole post, with its link.")],
) -> None:
    """Put a draft in your own words."""
    from bot import review

    print_draft(review.edit(open_bot(agenda), draft, text))


@app.command()
def reword(agenda: AgendaPath, draft: DraftId, seed: Seed = None) -> None:
    """Have a draft written again in other words."""
    from bot import review

    print_draft(review.reword(open_bot(agenda, seed), draft))


@app.command()
def correct(
    agenda: AgendaPath,
    draft: DraftId,
    reading: Annotated[
        Literal["good", "bad", "unclear", "off_topic", "sensitive"],
        typer.Argument(help="What the article really is for the draft's topic."),
    ],
    seed: Seed = None,
) -> None:
    """Mark a reading as wrong. The draft is rewritten, or rejected if no comment is due."""
    from bot import review

    row = review.correct(open_bot(agenda, seed), draft, review.Label(reading), datetime.now(UTC))
    print_draft(row)
    if row.status in ("sending", "published"):
        warn("The correction is recorded, but the post has gone out. `kibitz retract` deletes it.")


@app.command()
def corrections(agenda: AgendaPath) -> None:
    """Print your corrections as JSON lines, for `kibitz train reading`."""
    from bot import review

    for row in review.list_corrections(open_bot(agenda)):
        print_json({"title": row.title, "text": row.text, "topic": row.topic, "label": row.label})


@app.command()
def why(
    agenda: AgendaPath,
    subject: Annotated[
        list[str], typer.Argument(help="A draft's number, a link, or words from a headline.")
    ],
    as_json: AsJson = False,
) -> None:
    """Show the words that matched, the reading, the xor and the outcome."""
    from bot.explaining import describe_xor, explain

    for found in explain(open_bot(agenda), " ".join(subject)):
        if not as_json:
            print_explanation(found)
            continue
        record = vars(found) | {"matches": [match_record(match) for match in found.matches]}
        if found.draft:
            record |= {"draft": draft_record(found.draft), "xor": describe_xor(found.draft)}
        print_json(record)
