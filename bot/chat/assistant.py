"""The Rasa assistant's files, which the embedded chat reads as well."""

import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import yaml

ENTITY = re.compile(r"\[(?P<value>[^\]]+)\]\((?P<label>\w+)\)")  # Rasa's [thai](food)


def assistant_folder(package: str) -> Traversable:
    return files(package) / "assistant"


def read_yaml(file: Traversable) -> Any:
    return yaml.safe_load(file.read_text(encoding="utf-8"))


@cache
def examples(package: str) -> dict[str, list[str]]:
    """Each intent's examples, with their entities marked."""
    blocks = read_yaml(assistant_folder(package) / "data" / "nlu.yml")["nlu"]
    return {
        block["intent"]: [line.removeprefix("- ") for line in block["examples"].splitlines()]
        for block in blocks
    }


@cache
def rules(package: str) -> dict[str, str]:
    """The action or form that each intent leads to."""
    actions: dict[str, str] = {}
    for rule in read_yaml(assistant_folder(package) / "data" / "rules.yml")["rules"]:
        trigger, answer, *_ = rule["steps"]
        actions |= {step["intent"]: answer["action"] for step in trigger.get("or", [trigger])}
    return actions
