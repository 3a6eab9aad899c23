"""An article, split up once for every stage of the reading."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from agendas.content import Article
from agendas.reading.words import Word, paragraphs, sentences, words

MOST_CHARACTERS = 4000  # news states its subject early, and this bounds the time for any text
_LEAD_WORDS = 60
_LONGEST_TITLE = 300
_DATE_LINE = re.compile(r"(?:\w+day,? )?(?:\w+ \d\d?|\d\d? \w+),? \d{4}")


@dataclass(frozen=True)
class Story:
    title: str
    paragraphs: tuple[str, ...]

    @classmethod
    def of(cls, article: Article) -> Self:
        title = " ".join(paragraphs(article.title[:_LONGEST_TITLE]))
        body = paragraphs(article.text.lstrip()[:MOST_CHARACTERS])
        return cls(title, tuple(p for p in body if p != title and not _DATE_LINE.fullmatch(p)))

    @cached_property
    def body(self) -> str:
        return " ".join(self.paragraphs)

    @cached_property
    def opening(self) -> str:
        """The headline and the lead."""
        lead = self.body.split(maxsplit=_LEAD_WORDS)[:_LEAD_WORDS]
        return " ".join([as_sentence(self.title), *lead]).strip()

    @cached_property
    def sentences(self) -> list[str]:
        """The headline, then the body's."""
        body = [sentence for paragraph in self.paragraphs for sentence in sentences(paragraph)]
        return [self.title, *body] if self.title else body

    @cached_property
    def title_words(self) -> list[Word]:
        return words(self.title)

    @cached_property
    def words(self) -> list[Word]:
        return self.title_words + words(self.body)

    @property
    def lead_end(self) -> int:
        """A position among `words`."""
        return len(self.title_words) + _LEAD_WORDS

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """Where each stem stands among `words`."""
        positions: dict[str, list[int]] = {}
        for position, word in enumerate(self.words):
            positions.setdefault(word.stem, []).append(position)
        return positions


def as_sentence(text: str) -> str:
    return text if not text or text.rstrip("\"”'’").endswith((".", "!", "?")) else f"{text}."
