"""Talking to a bot, with or without Rasa."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from bot.cli.logs import show_activity
from bot.cli.options import AgendaPath, AsJson, Seed
from bot.cli.output import err, out, print_json
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.chat.conversation import Turn
    from bot.context import Bot

app = typer.Typer()
rasa = typer.Typer(help="Work with a Rasa server.", no_args_is_help=True)
app.add_typer(rasa, name="rasa")

RasaUrl = Annotated[
    str | None, typer.Option("--rasa", metavar="URL", help="Send the turns to this Rasa server.")
]
Reply = Callable[[str, str], "Turn"]  # from a sender and a message


@app.command()
def chat(
    agenda: AgendaPath, rasa_url: RasaUrl = None, as_json: AsJson = False, seed: Seed = None
) -> None:
    """Talk to the bot. With --json, read lines of `sender` and `message` from standard input."""
    from bot.cli.startup import open_bot

    show_activity(timed=False)
    bot = open_bot(agenda, seed)
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")  # type: ignore[union-attr]
    with replies(bot, rasa_url) as reply:
        if as_json:
            _answer_records(reply)
        else:
            _converse(reply, bot.agenda.name)


@contextmanager
def replies(bot: "Bot", rasa_url: str | None) -> Iterator[Reply]:
    from bot.chat.conversation import reply_to, warm_up
    from bot.chat.remote import RasaChat

    if rasa_url:
        with closing(RasaChat(rasa_url)) as remote:
            yield remote.reply_to
    else:
        with err.status("Loading") if err.is_terminal else nullcontext():
            warm_up(bot)
        yield lambda sender, message: reply_to(bot, f"cli:{sender}", message, datetime.now(UTC))


def _answer_records(reply: Reply) -> None:
    for number, line in enumerate(sys.stdin, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            sender, message = record.get("sender", "default"), record["message"]
        except (ValueError, KeyError, AttributeError, RecursionError):
            message = None
        if not isinstance(message, str):
            raise BotError(
                f'Line {number} of the input is not like {{"sender": "ann", "message": "hello"}}.'
            )
        turn = reply(str(sender), message)
        print_json({"sender": sender, "texts": turn.texts, "slots": turn.slots})


def _converse(reply: Reply, name: str) -> None:
    sender = uuid4().hex
    if sys.stdin.isatty():
        err.print(f"You are talking to {name}, a bot. Say help for ideas; Ctrl-D leaves.")
    for message in _typed_messages() if sys.stdin.isatty() else sys.stdin:
        for text in reply(sender, message.strip()).texts if message.strip() else ():
            out.print(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style="cyan", soft_wrap=True)


def _typed_messages() -> Iterator[str]:
    with suppress(ImportError):
        import readline

        readline.parse_and_bind("set enable-bracketed-paste on")  # a pasted article is one message
    with suppress(EOFError, KeyboardInterrupt):
        while (message := input("> ")).strip().lower() not in ("quit", "exit"):
            yield message


@rasa.command()
def export(
    agenda: AgendaPath,
    folder: Annotated[Path, typer.Argument(help="Where to write the assistant.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite its files.")] = False,
) -> None:
    """Write a complete Rasa assistant for an agenda's topics and venues."""
    from shlex import quote

    from agendas.loading import load_agenda
    from bot.chat.export import write_assistant
    from bot.cli.startup import action_runner

    package = action_runner().package
    write_assistant(load_agenda(agenda), package, folder, replace=replace)
    out.print(
        f"Wrote the assistant to {folder}. Start its actions:\n"
        f"  KIBITZ_AGENDA={quote(str(agenda.resolve()))} SANIC_HOST=127.0.0.1 "
        f"{quote(sys.executable)} -m rasa_sdk --actions {package}\n"
        "Then, in Rasa's own environment:\n"
        f"  cd {quote(str(folder))} && rasa train && rasa run -i 127.0.0.1",
        soft_wrap=True,
    )


@rasa.command()
def nlg(
    agenda: AgendaPath,
    domain: Annotated[
        Path | None, typer.Option(help="Your domain.yml, for the responses that are not Kibitz's.")
    ] = None,
    host: Annotated[str, typer.Option(help="It has no login: keep it private.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 5056,
    seed: Seed = None,
) -> None:
    """Serve Rasa's NLG endpoint, so that an assistant's responses can use the generators."""
    from agendas.loading import load_agenda
    from bot.chat.conversation import warm_up
    from bot.chat.nlg import read_responses
    from bot.chat.nlg_server import serve_nlg
    from bot.cli.startup import action_runner
    from bot.context import Bot

    show_activity(timed=True)
    bot = Bot(load_agenda(agenda), action_runner(), seed=seed)
    responses = read_responses(domain) if domain else {}
    warm_up(bot)
    err.print(f"Serving http://{host}:{port}/nlg")
    serve_nlg(bot, responses, host, port)
