"""The entry point."""

import io
import sys
from importlib import import_module

import typer

from bot.cli.output import err
from bot.errors import OPERATOR_ERRORS

# Each module holds a Typer `app`; they appear in --help in this order.
COMMAND_MODULES = [
    "setting_up",
    "responding",
    "running",
    "serve",
    "reviewing",
    "state",
    "publishing",
    "describe",
    "chat",
    "feeds",
]
TRAINING_MODULES = [
    "reading_models",
    "voice_models",
    "description_models",
    "page_figures",
    "chat_figures",
]


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="An openly labelled bot that comments on the news from your side.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    train = typer.Typer(help="Rebuild a model from your own data.", no_args_is_help=True)
    evaluate = typer.Typer(help="Reproduce a published figure.", no_args_is_help=True)
    for name in COMMAND_MODULES:
        app.add_typer(import_module(f"bot.cli.{name}").app)
    for name in TRAINING_MODULES:
        module = import_module(f"bot.cli.{name}")
        train.add_typer(module.train)
        evaluate.add_typer(module.evaluate)
    app.add_typer(train, name="train")
    app.add_typer(evaluate, name="evaluate")
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that cannot show every character
    try:
        build_app()()
    except OPERATOR_ERRORS as error:
        err.print(str(error), style="red", soft_wrap=True)
        sys.exit(1)
    except OSError as error:  # a full disk, or a folder that is not ours to write to
        err.print(f"{error.filename or 'Kibitz'}: {error.strerror or error}.", style="red")
        sys.exit(1)
