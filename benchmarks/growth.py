"""Time and memory at a size and at a tenth of it: stored articles, agendas and venues."""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import typer

from benchmarks.newsroom import publishing, read_articles, write_agenda
from benchmarks.review_page import AGENDA, fill
from benchmarks.timing import KIBITZ, Process, print_header, print_row, run_process, scratch_store
from bot.store.database import Database

Rows = Iterator[tuple[str, Process]]


def stored_articles(folder: Path, count: int) -> Rows:
    agenda = folder / "town.yaml"
    agenda.write_text(AGENDA)
    with closing(Database.open()) as database:
        fill(database, count)
    for name, arguments in {
        "`drafts`": ["drafts", agenda],
        "`why` by number": ["why", agenda, 1],
        "`why` by link": ["why", agenda, "https://example.org/77"],
        "`why` by headline": ["why", agenda, f"number {count - 15_000}"],
        "`status`": ["status", agenda],
    }.items():
        yield f"{name}, 1,000,000 stored articles", run_process(KIBITZ, *arguments, repeats=3)


def agendas(folder: Path, count: int, feeds: list[str]) -> Rows:
    paths = [write_agenda(folder / f"a{number}.yaml", feeds=feeds) for number in range(count)]
    for state in ("new", "unchanged"):
        run = run_process(KIBITZ, "run", *paths, "--once")
        yield f"`run --once`, 100 agendas on {len(feeds)} shared feeds, {state}", run


def venues(folder: Path, count: int) -> Rows:
    rng, path = random.Random(0), folder / "venues.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "food", "area", "price"])
        for _ in range(count):
            name = "".join(rng.choice("bdklmrst") + rng.choice("aeiou") for _ in range(4))
            choices = (["Thai", "Greek", "Polish"], ["north", "south"], ["cheap", "expensive"])
            writer.writerow([f"Cafe {name.title()}", *map(rng.choice, choices)])
    agenda, turns = folder / "guide.yaml", folder / "turns.jsonl"
    agenda.write_text(f"name: Guide\nrestaurants: {path.name}\n")
    said = ["cheap thai food in the north", "anything else?", "what about greek?"]
    lines = [json.dumps({"sender": str(n), "message": text}) for n in range(20) for text in said]
    turns.write_text("\n".join(lines))
    chat = ("sh", "-c", 'exec "$0" chat --json "$1" < "$2"', KIBITZ, agenda, turns)
    yield f"`chat`, {len(lines)} turns, 100,000 venues", run_process(*chat)


def main(data: Path) -> None:
    runs = defaultdict(list)
    with publishing(read_articles(data)[:40]) as feeds:
        for tenths in (1, 10):
            with scratch_store() as first:
                rows = [*stored_articles(first, tenths * 100_000)]
            with scratch_store() as second:
                rows += [*agendas(second, tenths * 10, feeds), *venues(second, tenths * 10_000)]
            for name, process in rows:
                runs[name].append(f"{process.seconds:.2f} s, {process.peak_megabytes:,.0f} MB")
    print_header("Work", "At a tenth of that size", "At that size")
    for name, cells in runs.items():
        print_row(name, *cells)


if __name__ == "__main__":
    typer.run(main)
