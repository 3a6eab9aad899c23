"""Reading and writing through the Python API, warm, one at a time, beside a small local LLM."""

import csv
import random
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean, median

import typer

from agendas.content import Article
from agendas.loading import load_agenda
from benchmarks.newsroom import read_articles, write_agenda
from benchmarks.small_llm import comment_prompt, description_prompt, time_peer
from benchmarks.timing import print_header, print_row, scratch_store, seconds_each
from bot import models
from bot.assessing import assess
from bot.cli.startup import action_runner
from bot.commenting import RecentPosts, Verdict
from bot.context import Bot
from bot.posts import Brief, write_opinion
from generation.venues.files import venue_from_mr

ARTICLES = 1000

Timings = dict[str, list[float]]


def time_comments(data: Path) -> tuple[list[float], Timings]:
    with scratch_store() as folder:
        bot = Bot(load_agenda(write_agenda(folder / "a.yaml")), action_runner(), seed=0)
        articles, recent, verdicts = read_articles(data), RecentPosts(), list[Verdict]()

        def answer(article: Article) -> None:
            verdicts.append(assess(bot, [article])[0].answer(bot, recent))

        seconds_each(answer, articles[-200:])  # loads the models, on articles that are not timed
        verdicts.clear()
        timed = articles[:ARTICLES]
        runs = list(zip(timed, seconds_each(answer, timed), verdicts, strict=True))
    ours: Timings = defaultdict(list)
    briefs, chats = [], []
    for article, seconds, verdict in runs:
        if verdict.post:
            ours["A matched article, read and answered"].append(seconds)
            match = verdict.matches[0]
            briefs.append(Brief.on(article, match, recent_opinions=recent.opinions))
            stance = next(t.stance for t in bot.agenda.topics if t.name == match.topic)
            chats.append(comment_prompt(article, match.topic, stance))
        elif not verdict.matches:
            ours["An article that matches nothing"].append(seconds)
    rng = random.Random(0)
    ours["One opinion"] = seconds_each(lambda brief: write_opinion(bot, brief, rng, 220), briefs)
    return time_peer(chats), ours


def time_descriptions(data: Path) -> tuple[list[float], Timings]:
    with (data / "e2e/testset.csv").open(encoding="utf-8") as file:
        mrs = [row[0] for row in csv.reader(file)][1:]
    random.Random(0).shuffle(mrs)
    venues, ours = [venue_from_mr(mr)[0] for mr in mrs], {}
    for style in ("plain", "varied"):
        describe = partial(models.describer().describe, rng=random.Random(0), style=style)
        ours[f"One description, {style}"] = seconds_each(describe, venues)[1:]
    return time_peer([description_prompt(mr) for mr in mrs]), ours


def main(data: Path) -> None:
    print_header("Work", "Timed", "Median", "Mean", "SmolLM2's median", "Ratio of medians")
    for task in (time_comments, time_descriptions):
        peer, ours = task(data)
        for name, seconds in ours.items():
            times = (f"{1000 * t:,.1f} ms" for t in (median(seconds), mean(seconds), median(peer)))
            print_row(name, len(seconds), *times, f"{median(peer) / median(seconds):,.0f}")


if __name__ == "__main__":
    typer.run(main)
