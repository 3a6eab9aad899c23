"""Copying an example agenda for the operator to make their own."""

from pathlib import Path

from agendas.errors import AgendaError
from agendas.loading import load_agenda

EXAMPLES = Path(__file__).parent / "examples"


def write_starter(example: str, path: Path) -> list[Path]:
    """The files written. Nothing that exists is overwritten."""
    source = EXAMPLES / f"{example}.yaml"
    target = path / "agenda.yaml" if path.is_dir() else path
    if target.exists():
        raise AgendaError(f"{target} exists already. Give another name.")
    copies = {target: source}
    venues = load_agenda(source).restaurants
    if venues and not target.with_name(venues.name).exists():
        copies[target.with_name(venues.name)] = venues
    target.parent.mkdir(parents=True, exist_ok=True)
    for copy, original in copies.items():
        copy.write_bytes(original.read_bytes())
    return list(copies)
