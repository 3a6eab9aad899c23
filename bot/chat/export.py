"""Writing out the Rasa assistant, with an agenda's own topics and venues in its NLU data."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

from agendas.schema import Agenda
from bot.chat.assistant import ENTITY, assistant_folder, examples
from bot.chat.guide import FACETS, Guide, cuisine_families, lexicon
from bot.chat.message import phrase_of
from bot.errors import BotError
from bot.venues import venues_of

_COPIED = ("config.yml", "credentials.yml", "domain.yml", "endpoints.yml", "data/rules.yml")
_NLU = "data/nlu.yml"
_VARIANTS = 3  # of each example that names a value
_LONGEST_LOOKUP = 2000  # Rasa turns each into one regular expression; the actions know every name


def write_assistant(agenda: Agenda, package: str, folder: Path, *, replace: bool) -> None:
    source = assistant_folder(package)
    texts = {
        name: source.joinpath(*name.split("/")).read_text(encoding="utf-8") for name in _COPIED
    }
    texts[_NLU] = _nlu(agenda, package)
    if not replace and (present := [name for name in texts if (folder / name).exists()]):
        raise BotError(f"{folder / present[0]} exists. Choose a new folder, or add --replace.")
    try:
        (folder / "data").mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise BotError(f"{folder} could not be written: {error.strerror}.") from None


def _nlu(agenda: Agenda, package: str) -> str:
    guide = Guide(venues_of(agenda))
    own = {
        "topic": _phrases(word for t in agenda.topics for word in (t.name, *t.keywords)),
        "venue": _phrases(venue.name for venue in guide.venues[:_LONGEST_LOOKUP]),
        "food": _phrases(guide.spellings["food"]),
        "area": _phrases(guide.spellings["area"]),
    }
    rotations = {label: cycle(values) for label, values in own.items() if values}

    def swap(entity: re.Match[str]) -> str:
        label = entity["label"]
        return f"[{next(rotations[label])}]({label})" if label in rotations else entity[0]

    blocks = [
        _block("intent", intent, (ENTITY.sub(swap, line) for line in lines * _VARIANTS))
        for intent, lines in examples(package).items()
    ]
    lookups = own | {
        facet: _phrases([*guide.spellings[facet], *_everyday_phrases(facet)])
        for facet in FACETS
        if guide.venues
    }
    blocks += [_block("lookup", label, values) for label, values in lookups.items() if values]
    return 'version: "3.1"\n\nnlu:\n' + "\n".join(blocks)


def _everyday_phrases(facet: str) -> Iterator[str]:
    for phrases in (
        *lexicon()["meanings"].get(facet, ()),
        *lexicon()["values"].get(facet, {}).values(),
    ):
        yield from phrases.split(", ")
    for family in cuisine_families() if facet == "food" else ():
        yield from family


def _phrases(values: Iterable[str]) -> list[str]:
    """Bare words, so that no name can be read as Rasa's markup or as YAML."""
    phrases = dict.fromkeys(map(phrase_of, values))
    return [phrase for phrase in phrases if phrase not in ("", "yes", "no")][:_LONGEST_LOOKUP]


def _block(kind: str, name: str, lines: Iterable[str]) -> str:
    listed = "".join(f"      - {line}\n" for line in dict.fromkeys(lines))
    return f"  - {kind}: {name}\n    examples: |\n{listed}"
