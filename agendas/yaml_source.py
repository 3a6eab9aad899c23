"""YAML as operators type it: every value is text, and every value knows its line.

YAML's own typing turns `no` into false, `22:30` into 1350 and `3.10` into 3.1, so the schema
does the typing instead.
"""

import re
from dataclasses import dataclass
from typing import Any

import yaml
from yaml.reader import Reader, ReaderError

MAX_BYTES = 2_000_000
MAX_DEPTH = 20
MAX_VALUES = 200_000  # counted with aliases expanded

Location = tuple[str | int, ...]

_FREE_TEXT = {"name", "operator", "points", "keywords", "exclude", "blocked"}
_QUOTE_IT = "Put the whole value in straight quotes"


class YamlMistakeError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Source:
    value: Any
    lines: dict[Location, int]

    def line_of(self, location: Location) -> int:
        """The line of that value, or of the nearest one around it."""
        while location and location not in self.lines:
            location = location[:-1]
        return self.lines.get(location, 1)


def read_source(data: bytes) -> Source:
    try:
        text = Reader(data).buffer.strip("\0\ufeff")
    except ReaderError as error:
        line = data[: error.position].count(b"\n") + 1
        raise YamlMistakeError(
            line, "a character cannot be read. Save the file as plain text in UTF-8"
        ) from None
    # Text pasted from a web page is often indented with no-break spaces.
    return _Builder(text.replace("\xa0", " ")).build()


class _Builder:
    def __init__(self, text: str) -> None:
        self.rows = text.splitlines()
        self.events = yaml.parse(text, Loader=yaml.CBaseLoader)
        self.lines: dict[Location, int] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.count = 0

    def build(self) -> Source:
        value = None
        try:
            for event in self.events:
                if isinstance(event, yaml.NodeEvent):
                    if value is not None:
                        raise _mistake(event, "a second document starts here. Remove the `---`")
                    value = self._node(event, ())
        except yaml.MarkedYAMLError as error:
            raise self._syntax_mistake(error) from None
        return Source(value, self.lines)

    def _node(self, event: Any, location: Location) -> Any:
        if len(location) > MAX_DEPTH:
            raise _mistake(event, f"values are nested over {MAX_DEPTH} deep. Flatten them")
        self.lines.setdefault(location, event.start_mark.line + 1)
        before = self.count
        self.count += 1
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _mistake(event, f"a value that starts with * refers to nothing. {_QUOTE_IT}")
            value, size = self.anchors[event.anchor]
            self.count += size
        elif event.tag:
            raise _mistake(event, f"YAML drops a word that starts with !. {_QUOTE_IT}")
        elif isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, location)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(location)
        else:
            value = self._mapping(location)
        if self.count > MAX_VALUES:
            raise _mistake(event, f"there are over {MAX_VALUES:,} values. Split the agenda")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = value, self.count - before
        return value

    def _scalar(self, event: Any, location: Location) -> str | None:
        if event.style:
            return str(event.value)
        key = next((part for part in reversed(location) if isinstance(part, str)), "")
        rest = self._row(event.end_mark.line)[event.end_mark.column :]
        if not event.value and rest.lstrip().startswith("#"):
            raise _mistake(
                event, f"`{key}` is empty, as # starts a comment. {_QUOTE_IT}, or remove the line"
            )
        if key in _FREE_TEXT and re.match(r" #\w", rest):
            raise _mistake(
                event, f"# cuts this value short. {_QUOTE_IT}, or start a comment with '# '"
            )
        if event.value in ("", "~", "null"):
            return None
        # A word processor's curly quotes are meant as quotes; in a point they are the operator's.
        curly = key != "points" and re.fullmatch(r"[“‘](.*)[”’]", event.value)
        return str(curly[1] if curly else event.value)

    def _sequence(self, location: Location) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            item = self._node(event, (*location, len(items)))
            if item is not None:
                items.append(item)
        return items

    def _mapping(self, location: Location) -> dict[str, Any]:
        pairs: dict[str, Any] = {}
        holds_words = "keywords" in location
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _mistake(event, f"a key must be a plain word. {_QUOTE_IT}")
            key = event.value if holds_words else re.sub(r"[ -]", "_", event.value.lower())
            if key in pairs:
                first = self.lines[*location, key]
                raise _mistake(
                    event,
                    f"`{key}` is repeated from line {first}. "
                    "Keep one, or start a new list item with '- '",
                )
            self.lines[*location, key] = _line(event)
            pairs[key] = self._node(next(self.events), (*location, key))
            if pairs[key] is None and holds_words:
                pairs[key] = "1"
        inherited = pairs.pop("<<") if isinstance(pairs.get("<<"), dict) else {}
        return inherited | {key: value for key, value in pairs.items() if value is not None}

    def _row(self, index: int) -> str:
        return self.rows[index] if index < len(self.rows) else ""

    def _syntax_mistake(self, error: yaml.MarkedYAMLError) -> YamlMistakeError:
        problem, context = error.problem or "", error.context or ""
        unclosed = any(kind in context for kind in ("flow", "quoted", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        index = mark.line if mark else 0
        row = self._row(index)
        if re.match(r" *\t", row):
            message = "this line is indented with a tab. Use spaces"
        elif "flow" in context and "${" in row:
            message = f"${{...}} cannot stand bare inside brackets. {_QUOTE_IT}"
        elif "flow" in context:
            message = "a bracket opened here is not closed, or holds a stray # or ?. Check it"
        elif "quoted" in context:
            message = f"a quoted value is not closed properly ({problem}). Check its quotes"
        elif "simple key" in context:
            message = "this line is not `key: value`. Put a colon and a space after the key"
        elif "mapping values" in problem:
            message = (
                "a colon is out of place. Line this key up with its neighbours, "
                "check the line above for a missing ': ', or quote a value that holds a colon"
            )
        elif "cannot start any token" in problem or "alias" in context or "anchor" in context:
            message = f"a value starts with a sign that YAML reserves. {_QUOTE_IT}"
        else:
            message = f"this is not valid YAML ({problem}). Check the indentation and quotes"
        return YamlMistakeError(index + 1, message)


def _line(event: Any) -> int:
    return int(event.start_mark.line + 1)


def _mistake(event: Any, message: str) -> YamlMistakeError:
    return YamlMistakeError(_line(event), message)
