"""Every benchmark in turn, each in a process of its own: python -m benchmarks DATA [NAME...]"""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

WITH_POSTGRES = Path(__file__).parents[1] / "tests/servers/with-postgres"


def main(data: Path, names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    def module(name: str, *arguments: object) -> list[str]:
        return [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]

    dialogues, venues = data / "dialogues/camrest.jsonl.gz", data / "venues/cambridge.json"
    benchmarks = {
        "generators": module("generators", data),
        "commands": module("commands", data),
        "chat": module("action_server", dialogues, venues),
        "polling": module("polling"),
        "polling-growth": module("polling", "--growth"),
        "growth": module("growth", data),
        "review-page": module("review_page", 100_000, 1_000_000),
        "workers": [str(WITH_POSTGRES), *module("workers", data)],
        "memory": module("memory", data),
    }
    if unknown := set(names or ()) - set(benchmarks):
        raise typer.BadParameter(f"{', '.join(unknown)}: choose from {', '.join(benchmarks)}")
    for name in names or benchmarks:
        print(f"\n## {name}", flush=True)
        subprocess.run(benchmarks[name], check=True)


typer.run(main)
