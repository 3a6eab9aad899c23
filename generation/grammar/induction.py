"""From parsed opinions to a voice's three rule tables and its trigram counts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from generation.grammar import storage
from generation.grammar.annotation import Sentiment
from generation.grammar.conditions import presupposed_by, tones_of
from generation.grammar.corpus import Line
from generation.grammar.joints import Jointed
from generation.grammar.parsing import Token
from generation.grammar.rules import Example, RuleTable
from generation.grammar.stories import STORIES
from generation.grammar.surface import FORMS, TOPIC
from generation.grammar.trigrams import Trigrams

Parsed = tuple[Line, Sequence[Token]]


@cache
def lexicon_sentiment() -> Sentiment:
    """Five classes from VADER, whose lexicon is free to ship models from."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()

    def sentiment(words: Sequence[str]) -> int:
        text = " ".join(word.partition(FORMS)[0] for word in words)
        score: float = analyser.polarity_scores(text)["compound"]
        return (score > 0.2) + (score > 0.6) - (score < -0.2) - (score < -0.6)

    return sentiment


def examples(line: Line, tokens: Sequence[Token]) -> Iterator[Example]:
    words = [token.word for token in tokens]
    # A reaction always has a story, so it need not ask for one.
    presupposed = presupposed_by(words) - ({"story"} if line.sentiment else set())
    named = {name for condition in line.conditions for name in condition.split("|")}
    needed = sorted(each for each in presupposed if named.isdisjoint(each.split("|")))
    tones = [] if line.is_own else [tone for tone in tones_of(words) if tone not in named]
    licence = " ".join([*line.conditions, *needed, *tones])
    jointed = Jointed(line, tokens, lexicon_sentiment())
    if line.place == "opening":
        yield Example(jointed.as_opening(), licence, is_root=False)
    elif line.place == "closing":
        yield Example(jointed.after_opening(line.sentiment), licence)
    elif TOPIC in words:
        yield Example(jointed.tree(), licence)
    else:
        yield Example(jointed.as_sequel(), licence, is_root=False)
    if line.is_own and line.sentiment == 0:
        yield from (Example(jointed.after_opening(sign), licence) for sign in (1, -1))


def induce_voice(parsed: Iterable[Parsed], folder: Path, base: Path | None = None) -> None:
    """Save the voice in `folder`. Counts add up, so it can build on the one in `base`."""
    parsed = list(parsed)
    trees = [example for line, tokens in parsed for example in examples(line, tokens)]
    tables = {name: RuleTable.induce(story, trees) for name, story in STORIES.items()}
    counts = None
    if base:
        tables = {name: storage.load_table(base, name) + own for name, own in tables.items()}
        counts = storage.load_trigrams(base).counts
    sentences = ([token.word for token in tokens] for _, tokens in parsed)
    storage.save(folder, tables, Trigrams.train(sentences, counts))
