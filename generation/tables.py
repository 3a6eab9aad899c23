"""Tables as people save them: CSV from any spreadsheet, JSON, JSON Lines and GeoJSON."""

import csv
import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from generation.errors import GenerationError

MAX_BYTES = 100_000_000
MAX_ROWS = 1_000_000
_HEADER_WITHIN = 30  # rows
# GeoJSON and Overpass keep a record's fields under these keys.
_WRAPPERS = ("properties", "tags")
_RECORD_LISTS = ("features", "elements", "data", "results", "venues", "restaurants", "places")


class TableError(GenerationError):
    """A file that cannot be read as a table."""


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Where the operator finds it: `line 7`, or `record 3` in a JSON array."""
    cells: dict[str, str]
    """Trimmed values by `column_key`. Empty ones are left out, and lists are joined by `;`."""

    def first(self, columns: Collection[str]) -> str | None:
        return next((self.cells[column] for column in columns if column in self.cells), None)


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """`Price Range`, `price_range` and `priceRange` are one column."""
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(path: Path, columns: Collection[str]) -> Iterator[Row]:
    """The rows of a file, which may be gzipped. A CSV's header is found by its `columns`."""
    return parse_table(read_text(path), columns, source=str(path))


def parse_table(text: str, columns: Collection[str], source: str) -> Iterator[Row]:
    is_json = re.match(r'\s*(\{|\[\s*[\[{\]"])', text)
    rows = _json_rows(text, source) if is_json else _csv_rows(text, columns, source)
    return within_limit(rows, source)


def within_limit(rows: Iterator[Row], source: str) -> Iterator[Row]:
    """The rows that are not empty."""
    for count, row in enumerate(rows):
        if count == MAX_ROWS:
            raise TableError(f"{source} has more than {MAX_ROWS:,} rows. Split it.")
        if row.cells:
            yield row


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise TableError(f"Cannot read {path}: {reason}.") from error
    if len(data) > MAX_BYTES:
        raise TableError(f"{path} holds more than {MAX_BYTES // 10**6} MB. Split it.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TableError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Its own ranking prefers "âœ“" to a column of "✓".
    text = min(readings, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if text is None:
        raise TableError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return str(text).removeprefix("\ufeff")


def _csv_rows(text: str, columns: Collection[str], source: str) -> Iterator[Row]:
    if not text.strip():
        return
    delimiter, header_index = _find_header(text[:100_000], columns, source)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        names = next(islice(reader, header_index, None))
        header = [column_key(name) for name in names]
        for key, name in zip(header, names, strict=True):
            if key in columns and header.count(key) > 1:
                raise TableError(f"{source} has two columns called {name.strip()!r}. Keep one.")
        line = reader.line_num + 1
        for values in reader:
            if len(header) == 1:
                # With one column, nobody quotes their commas.
                values = [f"{delimiter} ".join(value for value in values if value)]
            if any(value.strip() for value in values[len(header) :]):
                raise TableError(
                    f"{source}, line {line}: {len(values)} values for {len(header)} columns. "
                    f"Put quotes around a value that contains {delimiter!r}."
                )
            if values != names:
                pairs = zip(header, map(str.strip, values), strict=False)
                yield Row(f"line {line}", {key: value for key, value in pairs if key and value})
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"{source}, line {line}: check the quotation marks ({error}).") from error


def _find_header(start: str, columns: Collection[str], source: str) -> tuple[str, int]:
    """The delimiter and row that give the most known column names."""
    best, found = (0, 0), None
    for delimiter in ",;\t|":
        lines = io.StringIO(start, newline=None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [tuple(map(column_key, row)) for row in islice(reader, _HEADER_WITHIN)]
        # "Restaurant" in several different rows of one column is a value, not the column's name.
        filled = {row for row in rows if sum(map(bool, row)) > 1}
        uses = Counter(cell for row in filled for cell in enumerate(row))
        for index, row in enumerate(rows):
            known = len({key for at, key in enumerate(row) if key in columns and uses[at, key] < 2})
            score = (known, len(row) > 1)
            if known and score > best:
                best, found = score, (delimiter, index)
    if found is None:
        wanted = ", ".join(islice(columns, 3))
        raise TableError(f"{source} has no header row. Name its columns, such as: {wanted}.")
    return found


def _json_rows(text: str, source: str) -> Iterator[Row]:
    # Numbers stay as they were typed.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
    gap = re.compile(r"\s*")
    end, line = 0, 1
    try:
        while (space := gap.match(text, end)) and space.end() < len(text):
            line += space[0].count("\n")
            document, end = decoder.raw_decode(text, space.end())
            records = _records(document)
            if records is None:
                yield Row(f"line {line}", _flatten(document))
            for number, record in enumerate(records or (), 1):
                yield Row(f"record {number}", _flatten(record))
            line += text.count("\n", space.end(), end)
    except json.JSONDecodeError as error:
        raise TableError(f"{source}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise TableError(f"{source} is nested too deeply to be a table.") from error


def _records(document: object) -> list[object] | None:
    """The records of an array, or of an object around one. None if it is itself a record."""
    if isinstance(document, list):
        return document
    if isinstance(document, dict):
        only_wraps = len(document) == 1 or document.get("type") == "FeatureCollection"
        for key, value in document.items():
            if not isinstance(value, list) or (len(document) > 1 and key not in _RECORD_LISTS):
                continue
            # A record may have such a list of its own: "features": ["wifi"].
            if only_wraps or any(isinstance(member, dict) for member in value):
                return value
    return None


def _flatten(record: object, prefix: str = "") -> dict[str, str]:
    if not isinstance(record, dict):
        return {"value": text} if (text := _as_text(record)) else {}
    cells: dict[str, str] = {}
    for wrapper in _WRAPPERS:
        if isinstance(record.get(wrapper), dict):
            return _flatten(record[wrapper], prefix)
    for name, value in record.items():
        if isinstance(value, dict):
            cells |= _flatten(value, prefix + column_key(name))
        elif text := _as_text(value):
            cells[prefix + column_key(name)] = text
    return cells


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return ";".join(filter(None, map(_as_text, value)))
    return "" if value is None else str(value).strip()
