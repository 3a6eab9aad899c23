"""From an agenda file to an Agenda, or to each mistake's file, line, cause and remedy."""

from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from agendas.errors import AgendaError
from agendas.schema import Agenda
from agendas.yaml_source import MAX_BYTES, Location, Source, YamlMistakeError, read_source

MAX_MISTAKES_SHOWN = 10

_REMEDIES = {
    "bool_parsing": "must be yes or no",
    "dict_type": "must be `key: value` lines, indented beneath it",
    "float_parsing": "must be a number, such as 2 or 0.5",
    "int_parsing": "must be a whole number",
    "model_attributes_type": "must be `key: value` lines, such as `- type: atom`",
    "model_type": "must be `key: value` lines, indented beneath it",
    "string_too_short": "is empty. Fill it in or remove it",
    "string_type": "must be one piece of text. If it holds ': ' or brackets, put it in quotes",
    "tuple_type": "must be a list. Start each item with '- '",
    "union_tag_not_found": "has no `type`. Add one, such as `type: atom`",
}


def load_agenda(path: Path) -> Agenda:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise AgendaError(f"{path}: no such file. `kibitz init` writes a starter agenda.") from None
    except OSError as error:
        raise AgendaError(f"{path}: {error.strerror}. Give a readable YAML file.") from None
    if len(data) > MAX_BYTES:
        raise AgendaError(f"{path}: over the limit of {MAX_BYTES:,} bytes. Split the agenda.")
    try:
        source = read_source(data)
    except YamlMistakeError as mistake:
        raise AgendaError(f"{path}:{mistake.line}: {mistake}.") from None
    if not isinstance(source.value, dict):
        raise AgendaError(f"{path}:1: this is not an agenda. It needs `name:` and `topics:` lines.")
    try:
        return Agenda.model_validate(source.value, context={"folder": path.absolute().parent})
    except ValidationError as error:
        mistakes = _describe_all(error, source)[:MAX_MISTAKES_SHOWN]
        raise AgendaError("\n".join(f"{path}:{line}: {text}." for line, text in mistakes)) from None


def _describe_all(error: ValidationError, source: Source) -> list[tuple[int, str]]:
    details = error.errors()[: MAX_MISTAKES_SHOWN * 10]
    # A misspelt key is one mistake, though it also leaves the right key missing.
    misspelt = {
        (*detail["loc"][:-1], _nearest_key(detail["loc"]))
        for detail in details
        if detail["type"] == "extra_forbidden"
    }
    return sorted(
        (source.line_of(_as_typed(detail["loc"])), _describe(detail))
        for detail in details
        if not (detail["type"] == "missing" and detail["loc"] in misspelt)
    )


def _as_typed(location: Location) -> Location:
    """Pydantic puts a channel's type into the path, where the file has no such level."""
    return location[:2] + location[3:] if location[:1] == ("channels",) else location


def _describe(detail: ErrorDetails) -> str:
    location, kind, context = detail["loc"], detail["type"], detail.get("ctx", {})
    key = next((part for part in reversed(location) if isinstance(part, str)), "")
    if kind == "extra_forbidden":
        if nearest := _nearest_key(location):
            return f"`{key}` is not a setting here. Change it to `{nearest}`"
        return f"`{key}` is not a setting here. Check its indentation, or use one of " + ", ".join(
            _keys_beside(location)
        )
    if kind == "missing":
        return f"`{key}` is missing. Add it"
    if kind == "value_error":
        return f"`{key}`: {context['error']}" if key else str(context["error"])
    if kind in ("enum", "literal_error"):
        return f"`{key}` cannot be '{detail['input']}'. Use {context['expected']}"
    if kind == "union_tag_invalid":
        return f"there is no channel type '{context['tag']}'. Use {context['expected_tags']}"
    subject = f"an item of `{key}`" if isinstance(location[-1], int) else f"`{key}`"
    return f"{subject} {_REMEDIES.get(kind) or 'is not right. ' + detail['msg']}"


def _nearest_key(location: Location) -> str | None:
    return next(iter(get_close_matches(str(location[-1]), _keys_beside(location), n=1)), None)


def _keys_beside(location: Location) -> list[str]:
    schema = json_schema()
    sections = {"pace": "Pace", "picks": "Picks", "where": "Where"}
    if location[0] == "channels":
        types = schema["properties"]["channels"]["items"]["discriminator"]["mapping"]
        schema = schema["$defs"][types[location[2]].rpartition("/")[2]]
    elif len(location) > 1:
        schema = schema["$defs"][sections.get(str(location[-2]), "Topic")]
    return list(schema["properties"])


@cache
def json_schema() -> dict[str, Any]:
    """For editors, and for naming the keys that a section takes."""
    return Agenda.model_json_schema()
