from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.text import Text

from bot.cli.draft_view import match_record, print_post
from bot.cli.options import AgendaPath, AsJson, Seed
from bot.cli.output import err, out, print_json, progress
from bot.cli.startup import action_runner

if TYPE_CHECKING:
    from bot.commenting import Verdict
    from bot.inputs import Entry

app = typer.Typer()

BATCH_SIZE = 64


@app.command()
def respond(
    agenda: AgendaPath,
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Text, HTML, feed or JSONL files, URLs, or - for stdin."
        ),
    ],
    grammar: Annotated[
        Literal["base", "lex", "rr"] | None,
        typer.Option(help="Write with one of the paper's grammars."),
    ] = None,
    tree: Annotated[bool, typer.Option("--tree", help="Show each derivation tree.")] = False,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Comment on articles. Stores nothing, posts nothing and ignores their age."""
    from agendas.loading import load_agenda
    from bot.assessing import assess
    from bot.commenting import RecentPosts
    from bot.context import Bot

    bot = Bot(load_agenda(agenda), action_runner(), seed=seed, grammar=grammar)
    recent, faults, outcomes = RecentPosts(), list[Exception](), Counter[str]()
    with progress() as bar:
        task = bar.add_task("Reading", total=None)
        entries = _sound_entries(inputs, faults)
        while batch := list(islice(entries, BATCH_SIZE)):
            assessments = assess(bot, [article for _, article in batch])
            for (id_, article), assessment in zip(batch, assessments, strict=True):
                verdict = assessment.answer(bot, recent)
                outcomes[verdict.outcome] += 1
                held = assessment.held_because(bot) if verdict.post else ""
                if as_json:
                    print_json(_record(id_, verdict, held, tree))
                else:
                    _print_verdict(article.title or str(id_), verdict, held, tree)
            bar.advance(task, len(batch))
    if outcomes.total() > 1:
        err.print(", ".join(f"{count:,} {name}" for name, count in outcomes.most_common()))
    if faults:
        raise typer.Exit(1)


def _sound_entries(inputs: list[str], faults: list[Exception]) -> Iterator["Entry"]:
    from bot.inputs import read_input

    for source in inputs:
        for entry in read_input(source):
            if isinstance(entry, Exception):
                err.print(str(entry), style="red", soft_wrap=True)
                faults.append(entry)
            else:
                yield entry


def _record(id_: Any, verdict: "Verdict", held: str, with_tree: bool) -> dict[str, Any]:
    record = {
        "id": id_,
        "outcome": verdict.outcome,
        "reason": verdict.reason,
        "matches": [match_record(match) for match in verdict.matches],
    }
    if verdict.post:
        record |= {"topic": verdict.matches[0].topic, **vars(verdict.post), "held_because": held}
        if not with_tree:
            del record["tree"]
    return record


def _print_verdict(title: str, verdict: "Verdict", held: str, with_tree: bool) -> None:
    out.print(Text(title, style="bold" if verdict.post else ""))
    out.print(f"    {verdict.outcome}: {verdict.reason}", style="dim")
    if verdict.post:
        print_post(verdict.post.text)
        if held:
            out.print(f"    It would always wait for review, since {held}.", style="yellow")
        if with_tree:
            out.print(verdict.post.tree, soft_wrap=True)
    out.print()
