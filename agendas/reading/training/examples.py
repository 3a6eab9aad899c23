"""Labelled examples: the bundled corpus, an operator's corrections, and evaluation sets."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import smart_open
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from agendas.content import EVENTS, ROLES, Article, Gravity
from agendas.errors import AgendaError
from agendas.reading.story import Story
from agendas.schema import Stance, Topic
from agendas.values import Text, any_case

CORPUS = Path(__file__).parents[1] / "corpus"

Label = Literal["good", "bad", "unclear", "off_topic", "sensitive"]
Line = TypeVar("Line", bound=BaseModel)


class ArticleLine(BaseModel):
    id: str | int = Field("", validation_alias=AliasChoices("id", "article"))
    title: str | None = None
    text: str | None = None
    subject: str = ""  # shared by reports that could be mistaken for one another
    story: str = ""  # within a subject, shared by reports of the same news
    gravity: Gravity | None = None

    @property
    def article(self) -> Article:
        return Article(self.title or "", self.text or "")


class Labelled(BaseModel):
    """What an article means for a topic."""

    topic: Annotated[Text, Field(max_length=80)]
    label: Annotated[Label, BeforeValidator(any_case)]
    keywords: tuple[Text, ...] = ()
    event: Literal[EVENTS] | None = None  # type: ignore[valid-type]
    role: Literal[ROLES] | None = None  # type: ignore[valid-type]
    hardship: bool | None = None

    @property
    def agenda_topic(self) -> Topic:
        return Topic(name=self.topic, stance=Stance.FOR, keywords=dict.fromkeys(self.keywords, 1))


class Example(ArticleLine, Labelled):
    """An article, or the id of one, with one label."""


class _CorpusLabel(Labelled):
    hardship: bool | None = False  # null where it was not judged


class _CorpusLine(ArticleLine):
    labels: list[_CorpusLabel]


class Sentence(BaseModel):
    """Whether it could be quoted in a post on the topic, and by which side."""

    sentence: str = ""
    id: str = ""  # of a public article, which has it at `position`
    position: int = 0
    topic: str
    use: Literal["neutral", "for", "against", "unfit"]


def read_lines(path: Path, shape: type[Line]) -> Iterator[Line]:
    """From a JSONL file, which may be compressed."""
    number = 0
    try:
        with smart_open.open(path, encoding="utf-8-sig") as file:
            for line in file:
                number += 1
                if line.strip():
                    yield shape.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        field = f"'{fault['loc'][0]}': " if fault["loc"] else "one JSON object a line is needed. "
        raise AgendaError(f"{path}, line {number}: {field}{fault['msg']}.") from error
    except UnicodeError as error:
        raise AgendaError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except (OSError, EOFError) as error:
        raise AgendaError(f"Cannot read {path}: {error}") from error


def read_articles(paths: list[Path]) -> dict[str, Article]:
    return {str(line.id): line.article for path in paths for line in read_lines(path, ArticleLine)}


def read_examples(path: Path, articles: Mapping[str, Article]) -> list[Example]:
    """Lines that give only an article's id get its text from `articles`."""
    return [_with_text(example, articles, path) for example in read_lines(path, Example)]


def read_corpus(articles: Mapping[str, Article] | None) -> list[Example]:
    """The bundled examples. Those on public articles have only an id, and need `articles`."""
    return [
        _with_text(Example(**line.model_dump(), **label.model_dump()), articles or {}, path)
        for path in sorted(CORPUS.glob("stories/*.jsonl"))
        for line in read_lines(path, _CorpusLine)
        if line.text or articles is not None
        for label in line.labels
    ]


def read_sentences(articles: Mapping[str, Article]) -> list[Sentence]:
    """The model-written ones, and those of the public articles that are given."""
    paths = sorted(CORPUS.glob("sentences/*.jsonl"))
    lines = [line for path in paths for line in read_lines(path, Sentence)]
    for line in lines:
        if line.id in articles:
            line.sentence = Story.of(articles[line.id]).sentences[line.position]
    return [line for line in lines if line.sentence]


def _with_text(example: Example, articles: Mapping[str, Article], path: Path) -> Example:
    if example.title or example.text:
        return example
    if (article := articles.get(str(example.id))) is None:
        raise AgendaError(
            f"{path}: an example for '{example.topic}' has no title or text, and its id"
            f" '{example.id}' is in no file given with --articles."
        )
    return example.model_copy(update={"title": article.title, "text": article.text})


def with_keywords(examples: list[Example], path: Path) -> list[Example]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        keywords = TypeAdapter(dict[str, tuple[Text, ...]]).validate_json(text)
    except OSError as error:
        raise AgendaError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise AgendaError(f'{path} is not JSON like {{"coal": ["colliery"]}}.') from error
    return [e.model_copy(update={"keywords": keywords.get(e.topic, e.keywords)}) for e in examples]
