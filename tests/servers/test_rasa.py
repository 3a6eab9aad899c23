"""The exported assistant on a real Rasa server. `make test-rasa` installs one."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
import yaml

from agendas.loading import load_agenda
from bot.chat.conversation import reply_to
from bot.chat.remote import RasaChat
from bot.cli.startup import action_runner
from bot.context import Bot

pytestmark = pytest.mark.servers

KIBITZ = str(Path(sys.executable).with_name("kibitz"))
AGENDA = """\
name: Riverside Cyclists
operator: Riverside Cycling Campaign
restaurants: venues.csv
topics:
  - name: cycling
    stance: strongly for
    keywords: [bike lane, cyclist]
    points: [Safe routes get more children riding to school.]
  - {name: coal, stance: against}
"""
VENUES = """\
name,food,area,price,phone
Saffron Yard,Indian,north,cheap,01632 960101
Tiffin Box,Indian,south,cheap,01632 960102
Lemongrass Wharf,Thai,north,expensive,01632 960103
Nonna Pina,Italian,south,moderate,01632 960104
Kelp Garden,Japanese,centre,expensive,01632 960105
"""
ARTICLE = (
    "Council approves new bike lanes\nThe council has approved ten miles of protected bike lanes, "
    "in a big boost for cycling. Cyclists welcomed the decision, and work starts in the spring."
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, folder, env, log_name):
    with (folder / log_name).open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


def wait_for(url, process, log):
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline and process.poll() is None:
        try:
            return httpx.get(url)
        except httpx.TransportError:
            time.sleep(0.5)
    pytest.fail(f"{url} did not start:\n{log.read_text()[-3000:]}")


def add_operators_own_responses(assistant, ports):
    """As someone with an assistant of their own would: new intents, answered through NLG."""
    domain = yaml.safe_load((assistant / "domain.yml").read_text())
    domain["intents"] += ["ask_hours", "ask_motto"]
    domain["responses"] = {
        "utter_hours": [{"text": "Our office opens at nine."}],
        "utter_opinion": [{"text": "replaced by Kibitz"}],
    }
    (assistant / "domain.yml").write_text(yaml.safe_dump(domain))
    rules = [
        {"rule": intent, "steps": [{"intent": intent}, {"action": response}]}
        for intent, response in (("ask_hours", "utter_hours"), ("ask_motto", "utter_opinion"))
    ]
    (assistant / "data/own.yml").write_text(yaml.safe_dump({"version": "3.1", "rules": rules}))
    endpoints = yaml.safe_load((assistant / "endpoints.yml").read_text())
    endpoints["action_endpoint"]["url"] = f"http://127.0.0.1:{ports['actions']}/webhook"
    endpoints["nlg"] = {"url": f"http://127.0.0.1:{ports['nlg']}/nlg"}
    (assistant / "endpoints.yml").write_text(yaml.safe_dump(endpoints))


@pytest.fixture(scope="module")
def agenda(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rasa")
    (folder / "venues.csv").write_text(VENUES)
    (folder / "agenda.yaml").write_text(AGENDA)
    return folder / "agenda.yaml"


@pytest.fixture(scope="module")
def rasa_url(agenda):
    rasa, assistant = os.environ["RASA"], agenda.with_name("assistant")
    env = os.environ | {
        "KIBITZ_AGENDA": str(agenda),
        "KIBITZ_DATA": str(agenda.with_name("data")),
        "RASA_TELEMETRY_ENABLED": "false",
        "SANIC_HOST": "127.0.0.1",
    }
    env.pop("KIBITZ_DATABASE_URL", None)
    ports = {name: str(free_port()) for name in ("actions", "nlg", "rasa")}
    subprocess.run([KIBITZ, "rasa", "export", agenda, assistant], env=env, check=True)
    add_operators_own_responses(assistant, ports)
    subprocess.run([rasa, "train"], cwd=assistant, env=env, check=True)
    commands = {
        "actions": [sys.executable, "-m", "rasa_sdk", "--actions", "actions"],
        "nlg": [KIBITZ, "rasa", "nlg", agenda, "--domain", "domain.yml"],
        "rasa": [rasa, "run", "-i", "127.0.0.1"],
    }
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(
                running([*command, "--port", ports[name]], assistant, env, f"{name}.log")
            )
            for name, command in commands.items()
        }
        for name, process in processes.items():
            wait_for(f"http://127.0.0.1:{ports[name]}/", process, assistant / f"{name}.log")
        yield f"http://127.0.0.1:{ports['rasa']}"


@pytest.fixture
def say(rasa_url):
    chat, sender = RasaChat(rasa_url), uuid4().hex
    yield lambda message: chat.reply_to(sender, message)
    chat.close()


def test_the_form_finds_a_restaurant(say):
    assert "What kind of food" in say("I'm hungry").text
    assert "Riverside Cycling Campaign" in say("wait, are you a bot?").text
    assert say("I don't care").slots["food"] == "any"
    offer = say("somewhere chep in the south")
    assert (offer.slots["area"], offer.slots["price"]) == ("south", "cheap")
    assert "Tiffin Box" in offer.text
    assert say("what's their phone number?").text == "The phone number is 01632 960102."
    none = say("how about Swedish food?")
    assert none.slots["food"] == "swedish"
    assert "don't know of any" in none.text
    assert "alternative" in none.text


def test_it_gives_opinions_and_reasons(say):
    first = say("What do you think about cycling?")
    assert first.slots["topic"] == "cycling"
    assert "cycling" in first.text.lower()
    assert say("say it differently").text != first.text
    assert say("why?").text == "Safe routes get more children riding to school."
    assert "no view" in say("what do you think about opera?").text
    assert say("anything new on coal?").text == "I have no recent story on coal."
    assert say(ARTICLE).slots["topic"] == "cycling"
    assert "good news for cycling" in say("why?").text


def test_rasa_and_the_embedded_chat_hold_the_same_slots(say, agenda, db):
    bot = Bot(load_agenda(agenda), action_runner(), db)
    for message in (
        "hello",
        "I'd like Indian food",
        "anything else?",
        "actually, Thai",
        "what about coal?",
        "tell me about Kelp Garden",
        "start over",
        "nothing expensive, in the north",
    ):
        assert say(message).slots == reply_to(bot, "ann", message, datetime.now(UTC)).slots, message


def test_the_operators_own_responses_come_through_the_nlg_endpoint(say):
    say("find me a restaurant")
    assert say("/ask_hours").text == "Our office opens at nine."  # while the form is waiting
    assert "coal" in say('/ask_motto{"topic": "coal"}').text.lower()


def test_an_overlong_message_is_refused(rasa_url):
    body = {"sender": "bob", "message": "word " * 4001}
    answers = httpx.post(f"{rasa_url}/webhooks/rest/webhook", json=body, timeout=60).json()
    assert [answer["text"].split(".")[0] for answer in answers] == ["That is too long for me"]


def test_the_chat_command_talks_through_rasa(rasa_url, agenda):
    line = json.dumps({"sender": "cat", "message": "thai food please"})
    command = [KIBITZ, "chat", agenda, "--rasa", rasa_url, "--json"]
    ran = subprocess.run(command, input=line, text=True, capture_output=True, check=True)
    record = json.loads(ran.stdout)
    assert (record["slots"]["food"], record["slots"]["venue"]) == ("Thai", "Lemongrass Wharf")
