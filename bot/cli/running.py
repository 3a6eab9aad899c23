"""Commands that run a bot, and say how it is doing."""

import signal
import threading
from contextlib import ExitStack
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.logs import show_activity
from bot.cli.options import AgendaPath, AgendaPaths, AsJson, Seed
from bot.cli.output import err, out, print_json, progress
from bot.cli.startup import action_runner, open_bot

if TYPE_CHECKING:
    from bot.health import Health
    from bot.roster import Roster

app = typer.Typer()


@app.command()
def run(
    agendas: AgendaPaths,
    once: Annotated[bool, typer.Option("--once", help="Do one round and stop.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what one round would do, and change nothing.")
    ] = False,
    seed: Seed = None,
) -> None:
    """Poll, draft, answer mentions and publish what is due."""
    from bot.roster import Roster
    from bot.store.copying import throwaway_copy
    from bot.store.database import Database, configured_url

    show_activity(timed=not (once or dry_run))
    with ExitStack() as stack:
        if dry_run:
            database = stack.enter_context(throwaway_copy(Database(configured_url())))
        else:
            database = Database.open()
        roster = Roster(agendas, action_runner(), database, seed)
        if once or dry_run:
            _run_once(roster, dry_run)
        else:
            _run_until_stopped(roster)


def _run_once(roster: "Roster", dry_run: bool) -> None:
    from bot.cli.draft_view import print_draft
    from bot.jobs import Shift

    bots = roster.bots()
    with progress() as bar:
        task = bar.add_task("Reading", total=None)
        shift = Shift(dry_run, lambda done, total: bar.update(task, completed=done, total=total))
        shift.sweep(bots)
    for bot in bots:
        shift.tend(bot)
    if dry_run:
        for draft in shift.drafts:
            print_draft(draft)
        err.print("That was a dry run: nothing was stored or sent.")
    elif shift.drafts:
        err.print("`kibitz drafts AGENDA` shows the drafts.", style="dim")
    if shift.troubles:
        raise typer.Exit(1)


def _run_until_stopped(roster: "Roster") -> None:
    from bot.scheduler import start_scheduler

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    scheduler = start_scheduler(roster)
    err.print("Running. Ctrl-C stops it.")
    stop.wait()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    err.print("Finishing the work in hand. Ctrl-C again stops at once, and loses nothing.")
    scheduler.shutdown()


@app.command()
def worker() -> None:
    """Take jobs from the PostgreSQL queue."""
    from bot.store.database import Database
    from bot.work_queue import work

    show_activity(timed=True)
    work(Database.open(), action_runner())


@app.command()
def status(agenda: AgendaPath, as_json: AsJson = False) -> None:
    """Show feeds, outcomes, drafts and channels. Exits with 1 if any needs attention."""
    from bot.health import health

    bot = open_bot(agenda)
    found = health(bot, datetime.now(UTC))
    if as_json:
        print_json(_status_record(found))
    else:
        out.print(bot.agenda.name, style="bold")
        _print_status(found)
    raise typer.Exit(0 if found.is_sound else 1)


def _status_record(found: "Health") -> dict[str, object]:
    return {
        "ok": found.is_sound,
        "paused": found.outbox.paused_at is not None,
        "feeds": [asdict(feed) for feed in found.feeds],
        "outcomes": found.outcomes,
        "drafts": found.drafts,
        "channels": found.outbox.channels,
        "stuck": [
            {"id": row.draft_id, "channel": row.channel, "state": row.state, "reason": row.reason}
            for row in found.outbox.stuck
        ],
        "sensitive": [{"title": r.article.title, "url": r.article.url} for r in found.sensitive],
    }


def _print_status(found: "Health") -> None:
    def line(label: str, text: str, style: str = "") -> None:
        out.print(f"{label:<10} {text}", style=style, soft_wrap=True)

    def counts(tally: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in tally.items()) or "none yet"

    working = [feed.succeeded_at for feed in found.feeds if feed.succeeded_at and not feed.problem]
    latest = f", last polled {max(working).astimezone():%Y-%m-%d %H:%M}" if working else ""
    polled = working or any(feed.problem for feed in found.feeds)
    state = f"{len(working)} of {len(found.feeds)} working" if polled else "none polled yet"
    line("Feeds", state + latest)
    for feed in found.feeds:
        if feed.problem:
            line("", f"{feed.url}: {feed.problem}", "red")
    line("Articles", counts(found.outcomes))
    line("Drafts", counts(found.drafts))
    line("Channels", ", ".join(found.outbox.channels) or "none, so nothing can be published")
    if found.outbox.paused_at:
        line("", "Publishing is paused. `kibitz resume` restarts it.", "yellow")
    for name, problem in found.outbox.channels.items():
        if problem:
            line("", f"{name}: {problem}", "red")
    for row in found.outbox.stuck:
        line("", f"Draft {row.draft_id} on {row.channel} is {row.state}: {row.reason}", "red")
    if found.sensitive:
        line("Sensitive", "These get no comment. You may want to answer in your own words:")
        for story in found.sensitive:
            line("", f"{story.article.title} {story.article.url}")
