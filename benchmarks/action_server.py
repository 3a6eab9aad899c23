"""Restaurant turns: one at a time in the embedded chat, and many at once through the action server.

python -m benchmarks.action_server DATA/dialogues/camrest.jsonl.gz DATA/venues/cambridge.json
"""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import httpx
import rasa_sdk
import typer

from agendas.loading import load_agenda
from benchmarks.small_llm import description_prompt, time_peer
from bot.chat.conversation import Turn, reply_to, warm_up
from bot.chat.evaluation import LabelledDialogue, read_dialogues, replay
from bot.chat.message import FAILED
from bot.cli.startup import action_runner
from bot.context import Bot
from bot.store.database import Database, sqlite_url
from bot.venues import venues_of

Calls = list[bytes]  # the action calls of one turn, as Rasa would post them


def main(
    dialogues: Path, venues: Path, senders: int = 20, first_id: int = 350, peer: bool = True
) -> None:
    chosen = [dialogue for dialogue in read_dialogues(dialogues) if dialogue.id >= first_id]
    with TemporaryDirectory() as name:
        folder = Path(name)
        agenda = folder / "agenda.yaml"
        agenda.write_text(json.dumps({"name": "Benchmark", "restaurants": str(venues.resolve())}))
        database = Database.open(sqlite_url(folder / "chat.db"))
        bot = Bot(load_agenda(agenda), action_runner(), database, seed=0)
        warm_up(bot)
        conversations = _recorded(bot, chosen)
        figures = replay(chosen, venues_of(bot.agenda), lambda *said: _reply(bot, *said))
        database.close()
        print(f"Embedded, every turn: {_summary(figures.seconds)}")
        print(f"Embedded, turns that offer a venue: {_summary(figures.offer_seconds)}")
        with _action_server(agenda) as url:
            _under_load(url, conversations[:3], 1)  # the server loads its models on first use
            for count in (1, senders):
                started = time.perf_counter()
                seconds = _under_load(url, conversations, count)
                rate = len(seconds) / (time.perf_counter() - started)
                print(f"Action server, {count} at once: {_summary(seconds)}, {rate:.0f} a second")
    if peer:
        slow = _peer_seconds(bot)
        print(f"SmolLM2-360M, one description: median {1000 * slow:.0f} ms")
        print(f"A turn takes 1/{slow / median(figures.seconds):.0f} of that")
        print(f"A turn that offers a venue takes 1/{slow / median(figures.offer_seconds):.0f}")


def _reply(bot: Bot, sender: str, message: str) -> Turn:
    return reply_to(bot, sender, message, datetime.now(UTC))


def _summary(seconds: Sequence[float]) -> str:
    p95 = quantiles(seconds, n=20)[-1]
    return f"median {1000 * median(seconds):.1f} ms, 95th percentile {1000 * p95:.1f} ms"


def _recorded(bot: Bot, dialogues: Sequence[LabelledDialogue]) -> list[list[Calls]]:
    """Worked out beforehand, so that the senders leave the processor to the server."""
    executor = action_runner().executor
    conversations: list[list[Calls]] = []
    run = executor.run

    async def record(call: dict[str, Any]) -> Any:
        conversations[-1][-1].append(json.dumps(call | {"version": rasa_sdk.__version__}).encode())
        return await run(call)

    with patch.object(executor, "run", record):
        for dialogue in dialogues:
            conversations.append([])
            for turn in dialogue.turns:
                conversations[-1].append([])
                _reply(bot, str(dialogue.id), turn.user)
    return conversations


@contextmanager
def _action_server(agenda: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = os.environ | {
        "KIBITZ_AGENDA": str(agenda),
        "KIBITZ_DATA": str(agenda.parent),
        "KIBITZ_DATABASE_URL": "",
        "SANIC_HOST": "127.0.0.1",
    }
    command = [sys.executable, "-m", "rasa_sdk", "--actions", "actions", "--quiet", "-p", str(port)]
    with subprocess.Popen(command, env=env) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/health")
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/webhook"
        finally:
            server.terminate()


def _under_load(url: str, conversations: Sequence[list[Calls]], senders: int) -> list[float]:
    """Each sender writes again the moment an answer arrives."""

    def converse(turns: list[Calls]) -> list[float]:
        seconds = []
        for calls in turns:
            started = time.perf_counter()
            for call in calls:
                answer = client.post(url, content=call).raise_for_status().json()
            seconds.append(time.perf_counter() - started)
            if answer["responses"][0]["text"] == FAILED:
                sys.exit("An action failed. The server's log says why.")
        return seconds

    with httpx.Client(timeout=120) as client, ThreadPoolExecutor(senders) as pool:
        return [each for seconds in pool.map(converse, conversations) for each in seconds]


def _peer_seconds(bot: Bot) -> float:
    mrs = [
        f"name[{venue.display_name}], eatType[{venue.kind}], food[{', '.join(venue.food)}], "
        f"area[{venue.area}], priceRange[{venue.price}]"
        for venue in venues_of(bot.agenda)
    ]
    return median(time_peer([description_prompt(mr) for mr in mrs]))


if __name__ == "__main__":
    typer.run(main)
