"""From parsed opinions to a voice's three rule tables and its trigram counts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from generation.grammar import storage
from generation.grammar.annotation import Sentiment
from generation.grammar.corpus import Line
from generation.grammar.joints import Jointed
from generation.grammar.occasion import presupposed_by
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
    licence = " ".join([*line.conditions, *sorted(presupposed - named)])
    jointed = Jointed(line, tokens, lexicon_sentiment())
    if TOPIC in words:
        # Under an article, a bare pledge of support would have nothing to do with it.
        is_bare = line.sentiment == 0 and not line.is_own and not {"unsure", "chat"} & named
        yield Example(jointed.tree(), licence, root_licence="chat" if is_bare else "")
    else:
        phrase = jointed.as_sequel() if line.later == line.sentiment else jointed.as_opening()
        yield Example(phrase, licence, is_root=False)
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
