"""The kinds of value that an agenda holds, each read from the text that the operator typed."""

import os
import re
from datetime import time, timedelta
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    RootModel,
    StringConstraints,
    ValidationInfo,
    WithJsonSchema,
)

from agendas.errors import AgendaError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION_PART = r"(\d{1,6}(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) *"  # noqa: E501
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class Section(BaseModel):
    """A part of an agenda. An unknown key is a mistake, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class Secret(RootModel[str]):
    """Text with ${VARIABLES}, filled from the environment only at the moment of use."""

    model_config = ConfigDict(frozen=True)

    def reveal(self) -> str:
        for name in _VARIABLE.findall(self.root):
            if not os.environ.get(name):
                raise AgendaError(f"The environment variable {name} is not set. Export it first.")
        return _VARIABLE.sub(lambda variable: os.environ[variable[1]].strip(), self.root)

    def __repr_args__(self) -> list[tuple[None, str]]:
        return [(None, "hidden")]


def any_case(value: Any) -> Any:
    return " ".join(value.lower().split()) if isinstance(value, str) else value


def one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def comma_separated(value: Any) -> Any:
    """A list of words typed without its brackets."""
    return re.findall(r"[^,;\s][^,;]*", value) if isinstance(value, str) else value


def parse_clock(text: str) -> time:
    found = re.fullmatch(r"(\d{1,2})(?:[:.](\d\d))? *(am|pm)?", text.strip().lower())
    if found:
        hour, minute = int(found[1]), int(found[2] or 0)
        if found[3] and 1 <= hour <= 12:
            hour = hour % 12 + (12 if found[3] == "pm" else 0)
        if hour * 60 + minute <= 24 * 60 and minute < 60:
            return time(hour % 24, minute)
    raise ValueError(f"'{text}' is not a time of day. Write it like 07:00 or 22:30")


def _parse_duration(value: Any) -> timedelta:
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if text != "0" and not re.fullmatch(f"(?:{_DURATION_PART})+", text):
        raise ValueError(f"'{value}' is not a length of time. Give a unit, as in 30m, 6h or 2d")
    parts = re.findall(_DURATION_PART, text)
    duration = timedelta(seconds=sum(float(count) * _SECONDS[unit[0]] for count, unit in parts))
    if duration > timedelta(days=3650):
        raise ValueError(f"'{value}' is over ten years. Give a shorter time")
    return duration


def _beside_agenda(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    try:
        return folder / path.expanduser()
    except RuntimeError:
        raise ValueError(f"'{path}' names no home folder. Write it like ~/file") from None


def _web_address(address: str) -> str:
    if _VARIABLE.search(address):
        raise ValueError("${...} is not filled in here. Write the address out in full")
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in address:
        raise ValueError("this is not a web address. Write it like https://example.org/rss")
    return address


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(one_or_many)]
Words = Annotated[tuple[Text, ...], BeforeValidator(comma_separated)]
WebAddress = Annotated[Text, AfterValidator(_web_address)]
LocalPath = Annotated[Path, AfterValidator(_beside_agenda)]
Duration = Annotated[
    timedelta, BeforeValidator(_parse_duration), WithJsonSchema({"type": "string"})
]
