"""Commands as whole processes, on small and large inputs."""

import json
import random
import sys
from pathlib import Path

import typer

from agendas.loading import load_agenda
from benchmarks.newsroom import publishing, read_articles, write_agenda
from benchmarks.timing import (
    KIBITZ,
    Process,
    print_header,
    print_row,
    run_process,
    scratch_store,
    seconds_each,
)
from bot import models
from bot.assessing import assess
from bot.cli.startup import action_runner
from bot.commenting import RecentPosts
from bot.context import Bot
from generation.venues.files import read_venues

ARTICLES = 1000
LARGE_FILE = 4000
MR = "name[Fig Tree], eatType[pub], food[Thai], area[riverside], customer rating[5 out of 5]"


def show(name: str, *command: object, repeats: int = 3) -> Process:
    process = run_process(*command, repeats=repeats)
    print_row(name, f"{process.seconds:.2f} s", f"{process.peak_megabytes:,.0f} MB")
    return process


def main(data: Path) -> None:
    articles, mrs = read_articles(data), data / "e2e/testset.csv"
    with scratch_store() as folder, publishing(articles[:ARTICLES]) as feeds:
        agenda = write_agenda(folder / "a.yaml", feeds=feeds)
        one, many = folder / "one.txt", folder / "many.jsonl"
        one.write_text("Arsenal win the cup\nArsenal beat Chelsea 2-0 in the final on Saturday.")
        many.write_text("\n".join(json.dumps(vars(a)) for a in articles[:LARGE_FILE]))
        venues = read_venues(mrs)[0]

        print_header("Command", "Time", "Peak memory")
        show("`--help`", KIBITZ, "--help")
        show('`python -c "import torch"`', sys.executable, "-c", "import torch")
        describe_one = show("`describe`, one MR", KIBITZ, "describe", MR)
        command = (KIBITZ, "describe", "--from", mrs)
        describe_all = show(f"`describe --from`, {len(venues)} MRs", *command, repeats=1)
        respond_one = show("`respond`, one article", KIBITZ, "respond", agenda, one)
        respond = (KIBITZ, "respond", "--json", agenda, many)
        respond_all = show(f"`respond`, {LARGE_FILE:,} articles", *respond, repeats=1)
        run = (KIBITZ, "run", agenda, "--once")
        show(f"`run --once`, {ARTICLES:,} new articles in {len(feeds)} feeds", *run, repeats=1)
        show("`run --once`, nothing new", *run)
        show("`drafts`", KIBITZ, "drafts", agenda)
        show("`why`", KIBITZ, "why", agenda, 1)
        show("`status`", KIBITZ, "status", agenda)
        show("`check`", KIBITZ, "check", agenda, repeats=1)
        show("`demo`", KIBITZ, "demo", repeats=1)

        # Last, since a child process starts with its parent's peak memory.
        bot, recent, rng = Bot(load_agenda(agenda), action_runner()), RecentPosts(), random.Random()
        warm = articles[-200:] + articles[:LARGE_FILE]
        answering = seconds_each(lambda a: assess(bot, [a])[0].answer(bot, recent), warm)[200:]
        describing = seconds_each(lambda v: models.describer().describe(v, rng), venues)[1:]
    print_header("Items a second", "A process each", "Python, one at a time", "A file, after start")
    for name, single, whole, calls in (
        ("`describe`", describe_one, describe_all, describing),
        ("`respond`", respond_one, respond_all, answering),
    ):
        rates = 1 / single.seconds, len(calls) / sum(calls)
        in_bulk = len(calls) / (whole.seconds - single.seconds)
        print_row(name, *(f"{rate:.1f}" for rate in (*rates, in_bulk)))


if __name__ == "__main__":
    typer.run(main)
