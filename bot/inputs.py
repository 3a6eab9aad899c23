"""The articles in whatever `kibitz respond` is given: text, HTML, feed or JSONL files, or URLs."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from agendas.content import Article
from bot.errors import BotError
from bot.feeds.errors import FeedError
from bot.feeds.links import LinkCleaner, shown
from bot.feeds.markup import decode
from bot.feeds.parsing import MAX_FEED_BYTES, is_feed, parse_feed

MAX_HEADLINE_WORDS = 30

Entry = tuple[Any, Article]  # its id, and the article

_NOT_JSON_LINES = "save it as JSON lines in UTF-8, with one article on each line"
_HTML = re.compile(r"<(!doctype html|html|head|body|article|p|h1|div)[\s>]", re.IGNORECASE)


def read_input(source: str) -> Iterator[Entry | BotError]:
    """A fault comes in its place among the articles, so that one bad line loses no others."""
    is_url = source.startswith(("http://", "https://"))
    try:
        name = shown(source) if is_url else source
    except ValueError:
        yield BotError("An address is not a valid one. Write it like https://example.org/story.")
        return
    try:
        if is_url:
            from bot.feeds.pages import fetch_document

            yield from ((article.url or name, article) for article in fetch_document(source))
        else:
            with _open(source) as file:
                yield from _read_file(file, name)
    except FeedError as error:
        yield BotError(f"{name}: {error}.")
    except (EOFError, zlib.error):
        yield BotError(f"{name}: the compressed file is damaged or cut short.")
    except OSError as error:
        yield BotError(f"{name}: {error.strerror or error}.")


def _open(source: str) -> AbstractContextManager[BufferedReader]:
    if source == "-":
        return nullcontext(cast(BufferedReader, sys.stdin.buffer))
    if source.endswith(".gz"):
        return cast(BufferedReader, gzip.open(source))
    return Path(source).open("rb")


def _read_file(file: BufferedReader, name: str) -> Iterator[Entry | BotError]:
    head = file.peek(4096)
    starts_as_json = head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    if ".jsonl" in Path(name).suffixes or (starts_as_json and not is_feed(head)):
        yield from _read_json_lines(file, name)
        return
    body = file.read(MAX_FEED_BYTES + 1)
    if len(body) > MAX_FEED_BYTES:
        raise FeedError(f"the file is larger than the limit of {MAX_FEED_BYTES // 10**6} MB")
    if is_feed(body):
        for number, item in enumerate(parse_feed(body).items, 1):
            yield item.guid or item.url or f"{name}:{number}", item.article
        return
    text = decode(body).strip()
    if not text or "\0" in text or text.startswith("%PDF"):
        raise FeedError("there is no text in it. Give a text, HTML, feed or JSONL file")
    if re.match(r"\[?\s*\{", text):
        raise FeedError(_NOT_JSON_LINES)
    if _HTML.search(text, 0, 4096):
        from bot.feeds.extraction import extract_page

        yield name, extract_page(body)
    else:
        yield name, _plain_article(text)


def _plain_article(text: str) -> Article:
    first, *rest = text.splitlines()
    # A wrapped paragraph runs on in lower case; a headline's next line does not.
    if rest and len(first.split()) <= MAX_HEADLINE_WORDS and not rest[0][:1].islower():
        return Article(first.strip("# "), "\n".join(rest).strip())
    return Article("", "\n".join((first, *rest)))


def _read_json_lines(file: BufferedReader, name: str) -> Iterator[Entry | BotError]:
    clean_link = LinkCleaner()
    for number, line in enumerate(iter(lambda: file.readline(MAX_FEED_BYTES), b""), 1):
        if len(line) == MAX_FEED_BYTES:
            raise FeedError(f"line {number} is over the limit of {MAX_FEED_BYTES // 10**6} MB")
        text = decode(line).strip()
        if text in ("{", "[") or "\0" in text:
            raise FeedError(_NOT_JSON_LINES)
        if not text:
            continue
        try:
            record = {key.lower(): value for key, value in json.loads(text).items()}
            title, body, url = (record.get(key) or "" for key in ("title", "text", "url"))
            article = Article(_text(title), _text(body), clean_link(_text(url)))
        except (ValueError, AttributeError, RecursionError):
            yield BotError(f"{name}:{number}: not a JSON object with `title` and `text` as text.")
            continue
        if "title" in record or "text" in record:
            yield record.get("id", f"{name}:{number}"), article
        else:
            yield BotError(f"{name}:{number}: there is neither `title` nor `text`.")


def _text(value: str) -> str:
    # JSON can hold half of a surrogate pair, which nothing downstream can encode.
    return value.encode(errors="replace").decode().strip()
