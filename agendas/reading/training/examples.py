"""Labelled examples: the bundled corpus, an operator's corrections, and evaluation sets."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import smart_open
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from agendas.content import Article
from agendas.errors import AgendaError
from agendas.schema import Stance, Topic
from agendas.values import Text, any_case

CORPUS = Path(__file__).parents[1] / "corpus"

Label = Literal["good", "bad", "unclear", "off_topic", "sensitive"]
Line = TypeVar("Line", bound=BaseModel)


class ArticleLine(BaseModel):
    id: str | int = Field("", validation_alias=AliasChoices("id", "article"))
    title: str | None = None
    text: str | None = None

    @property
    def article(self) -> Article:
        return Article(self.title or "", self.text or "")


class Example(ArticleLine):
    """An article, or the id of one, with what it means for a topic."""

    topic: Annotated[Text, Field(max_length=80)]
    label: Annotated[Label, BeforeValidator(any_case)]
    keywords: tuple[Text, ...] = ()
    hardship: bool | None = None

    @property
    def agenda_topic(self) -> Topic:
        return Topic(name=self.topic, stance=Stance.FOR, keywords=dict.fromkeys(self.keywords, 1))


class Quote(BaseModel):
    """Something said, and the speaker's side on a topic."""

    quote: str
    topic: str
    label: Literal["for", "against", "neither"]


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
    examples = []
    for example in read_lines(path, Example):
        if not example.title and not example.text:
            if (article := articles.get(str(example.id))) is None:
                raise AgendaError(
                    f"{path}: an example for '{example.topic}' has no title or text, and its id"
                    f" '{example.id}' is in no file given with --articles."
                )
            example = example.model_copy(update={"title": article.title, "text": article.text})
        examples.append(example)
    return examples


def read_corpus(articles: Mapping[str, Article]) -> list[Example]:
    """The bundled examples. Those on public articles have only an id."""
    paths = sorted(set(CORPUS.glob("*.jsonl")) - set(CORPUS.glob("quotes-*")))
    return [example for path in paths for example in read_examples(path, articles)]


def with_keywords(examples: list[Example], path: Path) -> list[Example]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        keywords = TypeAdapter(dict[str, tuple[Text, ...]]).validate_json(text)
    except OSError as error:
        raise AgendaError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise AgendaError(f'{path} is not JSON like {{"coal": ["colliery"]}}.') from error
    return [e.model_copy(update={"keywords": keywords.get(e.topic, e.keywords)}) for e in examples]
