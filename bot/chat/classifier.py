"""The embedded chat's intent classifier. It learns from the NLU file in a fraction of a second."""

from collections.abc import Mapping, Sequence
from functools import cache

from bot.chat.assistant import ENTITY, examples
from bot.chat.message import tokens_of

FALLBACK = "nlu_fallback"  # as Rasa calls it
_LEAST_MARGIN = -0.55


class IntentClassifier:
    """It sees labels in place of values, so one model serves every agenda."""

    def __init__(self, by_intent: Mapping[str, Sequence[str]]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.svm import LinearSVC

        self._features = TfidfVectorizer(analyzer=_grams, sublinear_tf=True)
        masked = [_masked(line) for lines in by_intent.values() for line in lines]
        intents = [intent for intent, lines in by_intent.items() for _ in lines]
        self._model = LinearSVC(random_state=0).fit(self._features.fit_transform(masked), intents)

    def intent_of(self, tokens: Sequence[str]) -> str:
        margins = self._model.decision_function(self._features.transform([tokens]))[0]
        is_sure = margins.max() >= _LEAST_MARGIN
        return str(self._model.classes_[margins.argmax()]) if is_sure else FALLBACK


@cache
def classifier(package: str) -> IntentClassifier:
    return IntentClassifier(examples(package))


def _masked(example: str) -> list[str]:
    *pieces, tail = ENTITY.split(example)  # text, value, label, text, value, label, ..., text
    tokens = []
    for before, label in zip(pieces[::3], pieces[2::3], strict=True):
        tokens += [*tokens_of(before), label.upper()]
    return tokens + tokens_of(tail)


def _grams(tokens: Sequence[str]) -> list[str]:
    """Words, pairs of words, and the stems that let "shortened" count as "shorter"."""
    words = [token for token in tokens if token not in ",.?!;:"]
    pairs = [f"{a} {b}" for a, b in zip(["^", *words], [*words, "$"], strict=True)]
    return words + pairs + [f"{word[:4]}-" for word in words]
