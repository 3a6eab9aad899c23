"""The assistant's files agree with each other and with the actions."""

import pickle
from datetime import timedelta

import pytest

from agendas.schema import Agenda
from bot.chat.assistant import assistant_folder, examples, read_yaml, rules
from bot.chat.conversation import EXPIRY
from bot.chat.dialogue import SHOWN_SLOTS
from bot.chat.message import FAILED
from bot.cli.startup import action_runner
from bot.context import Bot
from bot.runner import run_action

DOMAIN = read_yaml(assistant_folder("actions") / "domain.yml")


@pytest.fixture
def bot(tmp_path):
    rows = [f"Place {n},{'Thai' if n % 2 else 'Greek'},north" for n in range(6)]
    (tmp_path / "venues.csv").write_text("\n".join(["name,food,area", *rows]))
    agenda = Agenda.model_construct(name="Eats", restaurants=tmp_path / "venues.csv")
    return Bot(agenda, action_runner())


def validate_form(bot, text, intent, **slots):
    message = {"text": text, "intent": {"name": intent}, "entities": []}
    result = run_action(bot, "validate_restaurant_form", slots, latest_message=message)
    events = {(event["event"], event.get("name")): event.get("value") for event in result.events}
    return [response["text"] for response in result.responses], events


def test_every_intent_has_examples_and_a_rule():
    assert set(DOMAIN["intents"]) == set(examples("actions"))
    assert set(rules("actions")) == {*DOMAIN["intents"], "nlu_fallback"}


def test_the_domain_lists_the_rules_actions_and_none_that_writes_a_post():
    in_rules = {f"validate_{a}" if a in DOMAIN["forms"] else a for a in rules("actions").values()}
    assert set(DOMAIN["actions"]) == in_rules
    assert set(action_runner().executor.actions) - in_rules == {
        "action_comment",
        "action_post_venue",
    }


def test_no_slot_can_be_filled_from_a_message():
    assert set(DOMAIN["slots"]) == {*SHOWN_SLOTS, "memory"}
    assert all(slot["mappings"] == [{"type": "custom"}] for slot in DOMAIN["slots"].values())


def test_both_ways_of_running_expire_alike():
    assert timedelta(minutes=DOMAIN["session_config"]["session_expiration_time"]) == EXPIRY


def test_the_actions_can_be_sent_to_the_sdks_worker():
    actions = action_runner().executor.actions
    assert pickle.loads(pickle.dumps(actions)).keys() == actions.keys()


def test_the_form_requests_a_slot_until_it_can_offer(bot):
    _, events = validate_form(bot, "I'm hungry", "find_restaurant")
    assert events["slot", "requested_slot"] == "food"
    _, events = validate_form(bot, "thai", "find_restaurant", memory=events["slot", "memory"])
    assert (events["slot", "food"], events["slot", "requested_slot"]) == ("Thai", None)


def test_an_interruption_closes_the_form_and_hands_over(bot):
    texts, events = validate_form(bot, "who are you?", "ask_identity", requested_slot="food")
    assert texts == []
    assert events == {("slot", "requested_slot"): None, ("followup", "action_identify"): None}


def test_a_damaged_memory_gets_an_apology_not_silence(bot):
    texts, _ = validate_form(bot, "thai", "find_restaurant", memory={"turns": "many"})
    assert texts == [FAILED]
