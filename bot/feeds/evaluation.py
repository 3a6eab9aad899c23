"""How well pages are extracted, and stories told apart."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from agendas.content import Article
from bot.feeds.errors import FeedError
from bot.feeds.extraction import extract_page
from bot.feeds.stories import Models, same_story


@dataclass(frozen=True)
class StoryFigures:
    same_pairs: int
    same_merged: int
    other_pairs: int
    other_merged: int
    stories: int
    comments: int  # if the articles arrive in order
    lost: int  # stories that then get no comment


def read_records(path: Path, keys: Sequence[str]) -> list[dict[str, Any]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            lines = [json.loads(line) for line in file if line.strip()]
        if records := [{key: line[key] for key in keys} for line in lines]:
            return records
        cause = "it is empty"
    except KeyError as error:
        cause = f"a line lacks {error}"
    except (OSError, ValueError, TypeError) as error:
        cause = str(error)
    raise FeedError(f"{path} should hold JSON lines with {', '.join(keys)}, but {cause}.")


def extracted(record: dict[str, Any]) -> Article:
    try:
        return extract_page(record["html"].encode(), record["url"])
    except FeedError:
        return Article("", "", record["url"])


def mean_f1(found: Sequence[str], true: Sequence[str], n: int) -> float:
    """The mean over pages of F1 on runs of n words."""

    def runs(text: str) -> Counter[tuple[str, ...]]:
        words = re.findall(r"\w+", text.lower())
        return Counter(tuple(words[at : at + n]) for at in range(len(words) - n + 1))

    pairs = [(runs(ours), runs(theirs)) for ours, theirs in zip(found, true, strict=True)]
    return fmean(2 * (a & b).total() / (a.total() + b.total() or 1) for a, b in pairs)


def story_figures(
    articles: Sequence[Article], stories: Sequence[str], models: Models
) -> StoryFigures:
    """`stories` names each article's event."""
    counts = Counter(
        (stories[old] == stories[new], same_story(articles[new], [articles[old]], models) == 0)
        for old, new in combinations(range(len(articles)), 2)
    )
    kept: list[int] = []
    for at, article in enumerate(articles):
        if same_story(article, [articles[old] for old in kept], models) is None:
            kept.append(at)
    return StoryFigures(
        same_pairs=counts[True, True] + counts[True, False],
        same_merged=counts[True, True],
        other_pairs=counts[False, True] + counts[False, False],
        other_merged=counts[False, True],
        stories=len(set(stories)),
        comments=len(kept),
        lost=len(set(stories) - {stories[at] for at in kept}),
    )
