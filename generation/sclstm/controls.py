"""Syntactic control (section 5 of the paper): first words, sentences and formulations."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from generation.errors import GenerationError
from generation.sclstm.examples import Example
from generation.sclstm.styles import Controls
from generation.sclstm.text import Tokens, is_placeholder, sentences

MAX_SENTENCES = 4
OTHER, NONE = "[other]", "[none]"
FOLLOW_UPS = [f"sentence {number}" for number in range(2, MAX_SENTENCES + 1)]

_MIN_SCORE = 3
_MAX_FORMULATIONS = 6

Plan = dict[str, str]
"""An option for each control: `sentences`, `first word`, `sentence 2`, `form price` and so on."""


@dataclass(frozen=True)
class ControlSet:
    """The controls that a model was trained with."""

    first_words: list[str]
    follow_up_words: list[str]
    formulations: dict[str, list[str]]
    """Each feature's terms, the commonest first."""

    @classmethod
    def of(cls, examples: Sequence[Example], min_count: int) -> Self:
        openers = [_openers(example.tokens) for example in examples]
        first = Counter(words[0] for words in openers)
        later = Counter(word for words in openers for word in words[1:])
        return cls(
            [word for word, count in first.most_common() if count > min_count],
            [word for word, count in later.most_common() if count > min_count],
            find_formulations(examples),
        )

    @cached_property
    def options(self) -> dict[str, list[str]]:
        options = {
            "sentences": [str(count) for count in range(1, MAX_SENTENCES + 1)],
            "first word": [*self.first_words, OTHER],
            **{control: [*self.follow_up_words, OTHER, NONE] for control in FOLLOW_UPS},
        }
        # An attribute has one value at a time, so its values can share a vector.
        for feature, terms in self.formulations.items():
            known = options.setdefault(form_control(feature), [OTHER])
            known += [term for term in terms if term not in known]
        return options

    def plan_of(self, features: Iterable[str], tokens: Tokens) -> Plan:
        """The controls that a text follows."""
        first, *later = _openers(tokens)
        plan = {
            "sentences": str(min(1 + len(later), MAX_SENTENCES)),
            "first word": first if first in self.first_words else OTHER,
        }
        later = [word if word in self.follow_up_words else OTHER for word in later]
        plan |= zip(FOLLOW_UPS, later + [NONE] * MAX_SENTENCES, strict=False)
        words = {token.lower() for token in tokens}
        for feature in features:
            if terms := self.formulations.get(feature):
                rarest = next((term for term in reversed(terms) if term in words), OTHER)
                plan[form_control(feature)] = rarest
        return plan

    def requested(self, features: Collection[str], controls: Controls) -> Plan:
        """The part of a plan that the user has fixed. A formulation needs its fact."""
        plan = {}
        if controls.sentences is not None:
            plan["sentences"] = _one_of(str(controls.sentences), self.options["sentences"])
        if controls.first_word:
            word = controls.first_word.lower()
            placeholders = [f"<{f}>" for f in features if f.partition(":")[0] == word.strip("<>")]
            word = next((p for p in placeholders if p in self.first_words), word)
            plan["first word"] = _one_of(word, self.first_words)
        everything = sorted({term for terms in self.formulations.values() for term in terms})
        for term in controls.formulations:
            term = _one_of(term.lower(), everything)
            for feature in features:
                if term in self.formulations.get(feature, ()):
                    plan[form_control(feature)] = term
                    break
        return plan


def follows(request: Plan, tokens: Tokens) -> bool:
    openers, words = _openers(tokens), {token.lower() for token in tokens}
    found = {"sentences": str(len(openers)), "first word": openers[0]}
    return all(
        found[control] == option if control in found else option in words
        for control, option in request.items()
    )


def form_control(feature: str) -> str:
    return f"form {feature.partition(':')[0]}"


def find_formulations(examples: Sequence[Example]) -> dict[str, list[str]]:
    """Terms by TF-IDF, where an attribute's values are the documents.

    The paper weeds its lists by hand. Here a term stays if it hardly occurs without the attribute.
    """
    overall: Counter[str] = Counter()
    documents: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for example in examples:
        terms = sorted({t.lower() for t in example.tokens if len(t) > 1 and not is_placeholder(t)})
        overall.update(terms)
        for slot in example.slots:
            documents[slot.attribute][slot.feature].update(terms)
    stated = Counter(slot.attribute for example in examples for slot in example.slots)
    formulations = {}
    for attribute, values in documents.items():
        if stated[attribute] > 0.9 * len(examples):
            continue
        with_attribute = sum(values.values(), Counter[str]())
        for feature, counts in values.items():
            kept = []
            for term, count in counts.most_common():
                frequency = sum(term in document for document in values.values())
                score = (1 + math.log(count)) * math.log(1 + len(values) / frequency)
                is_telling = with_attribute[term] >= 0.99 * overall[term]
                if score > _MIN_SCORE and is_telling and count >= 0.1 * overall[term]:
                    kept.append(term)
            if kept:
                formulations[feature] = kept[:_MAX_FORMULATIONS]
    return dict(sorted(formulations.items()))


def _openers(tokens: Tokens) -> list[str]:
    return [sentence[0].lower() if sentence else "" for sentence in sentences(tokens)]


def _one_of(option: str, known: Sequence[str]) -> str:
    if option not in known:
        names = dict.fromkeys(name.strip("<>").partition(":")[0] for name in known)
        raise GenerationError(f"The model has no control {option!r}. It has: {', '.join(names)}.")
    return option
