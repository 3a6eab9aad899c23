"""The pages that follow from the code. `make docs` writes them, and a test finds them stale."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command

from agendas.loading import json_schema
from bot.cli.main import build_app

DOCS = Path(__file__).parent


def generated_pages() -> dict[Path, str]:
    reference = "\n".join(_describe(get_command(build_app()), "kibitz"))
    return {
        DOCS / "agenda.schema.json": json.dumps(json_schema(), indent=2) + "\n",
        DOCS / "commands.md": f"# Commands\n\n`make docs` generates this page.\n{reference}\n",
    }


def _describe(command: Any, path: str) -> Iterator[str]:
    if subcommands := getattr(command, "commands", None):
        for name, subcommand in subcommands.items():
            yield from _describe(subcommand, f"{path} {name}")
        return
    yield f"\n## `{path}`\n\n{' '.join(command.help.split())}"
    if command.params:
        yield "\n| Argument or option | Meaning |\n|---|---|"
    for param in command.params:
        is_option = param.param_type_name == "option"
        name = param.opts[0] if is_option else param.metavar or param.name.upper()
        if is_option and param.default is True:  # so only its negative form does anything
            name += f"`, `{param.secondary_opts[0]}"
        notes = [param.help]
        if get_origin(annotation := param.type_descriptor.annotation) is Literal:
            choices = get_args(annotation)
            notes.append(f"One of {', '.join(f'`{choice}`' for choice in choices)}.")
        if param.default not in (None, False, ""):
            notes.append(f"Default: `{param.default}`.")
        yield f"| `{name}` | {' '.join(filter(None, notes)).replace('|', '&#124;')} |"


if __name__ == "__main__":
    for page, text in generated_pages().items():
        page.write_text(text, encoding="utf-8")
