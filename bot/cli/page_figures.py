"""The figures for page extraction and for telling stories apart."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from agendas.content import Article
from bot.cli.output import out

train = typer.Typer()
evaluate = typer.Typer()

_EVENTS = "doobie-reunion,europa-water,feather-duvet,meth-campaign,wework-probe"


@evaluate.command()
def pages(
    path: Annotated[Path, typer.Argument(help="JSON lines with url, html, text and story.")],
    events: Annotated[
        str, typer.Option(help="The values of `story` that name one event, with commas between.")
    ] = _EVENTS,
) -> None:
    """Measure article extraction, and one comment a story, on saved web pages."""
    from bot.feeds.evaluation import extracted, mean_f1, read_records

    records = read_records(path, ("url", "html", "text", "story"))
    articles = [extracted(record) for record in records]
    texts = [article.text for article in articles], [record["text"] for record in records]
    out.print(f"Pages: {len(records)}")
    out.print(f"Token F1: {mean_f1(*texts, 1):.3f}")
    out.print(f"Four-word F1: {mean_f1(*texts, 4):.3f}")
    named = events.split(",")
    _print_stories(articles, [r["story"] if r["story"] in named else r["url"] for r in records])


@evaluate.command()
def stories(
    path: Annotated[Path, typer.Argument(help="JSON lines with title, text and story.")],
) -> None:
    """Measure one comment a story, on articles that are labelled with their event."""
    from bot.feeds.evaluation import read_records

    records = read_records(path, ("title", "text", "story"))
    _print_stories([Article(r["title"], r["text"]) for r in records], [r["story"] for r in records])


def _print_stories(articles: Sequence[Article], events: Sequence[str]) -> None:
    from agendas.reading.reader import Reader
    from bot.feeds.evaluation import story_figures

    found = story_figures(articles, events, Reader.load())
    out.print(f"Pairs on one event that are merged: {found.same_merged} of {found.same_pairs}")
    out.print(f"Other pairs that are merged: {found.other_merged} of {found.other_pairs}")
    out.print(
        f"In order, {len(articles)} articles on {found.stories} stories get {found.comments}"
        f" comments. Stories lost: {found.lost}"
    )
