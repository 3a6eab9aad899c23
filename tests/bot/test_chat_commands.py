import io
import json
import socket

import pytest
import yaml

from agendas.loading import load_agenda
from bot.chat.nlg import generate
from bot.cli.startup import action_runner
from bot.context import Bot
from bot.errors import BotError

VENUES = """\
name,food,area,price
Saffron [Yard]: #1,Indian,north,cheap
Kelp Garden,Japanese,south,expensive
"""


@pytest.fixture
def agenda(tmp_path):
    (tmp_path / "venues.csv").write_text(VENUES)
    path = tmp_path / "agenda.yaml"
    path.write_text(
        "name: Eats\nrestaurants: venues.csv\ntopics: [{name: allotments, stance: for}]"
    )
    return path


@pytest.fixture
def type_in(monkeypatch):
    return lambda text: monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode()))
    )


def lines(*pairs):
    return "".join(json.dumps({"sender": s, "message": m}) + "\r\n" for s, m in pairs)


def test_json_lines_are_answered_in_order_with_each_senders_slots(kibitz, agenda, type_in):
    type_in(
        "\ufeff" + lines(("ann", "indian food"), (7, "in the south"), ("ann", "any price")) + "\n"
    )
    records = kibitz("chat", agenda, "--json").records
    assert [(r["sender"], r["slots"]["food"], r["slots"]["area"]) for r in records] == [
        ("ann", "Indian", None),
        (7, None, "south"),
        ("ann", "Indian", None),
    ]
    assert "Kelp Garden" in " ".join(records[1]["texts"])
    assert records[2]["slots"]["price"] == "any"


@pytest.mark.parametrize("line", ["hello", "[1]", '{"sender": "ann"}', '{"message": 3}'])
def test_a_bad_line_is_named(kibitz, agenda, type_in, line):
    type_in(lines(("ann", "hi")) + line)
    ran = kibitz("chat", agenda, "--json", code=1)
    assert len(ran.records) == 1
    assert "Line 2 of the input" in ran.err


def test_plain_lines_are_one_conversation(kibitz, agenda, type_in):
    type_in("japanese food\nwhat area is it in?\n")
    assert kibitz("chat", agenda).out.splitlines()[-1].startswith("It is in the south")


def test_an_absent_rasa_server_is_explained(kibitz, agenda, type_in):
    type_in("hello\n")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert "Is `rasa run` running?" in kibitz("chat", agenda, "--rasa", url, code=1).err


def test_the_exported_assistant_knows_the_agenda(kibitz, agenda, tmp_path):
    kibitz("rasa", "export", agenda, tmp_path / "out")
    blocks = yaml.safe_load((tmp_path / "out/data/nlu.yml").read_text())["nlu"]
    text = {block.get("intent") or block["lookup"]: block["examples"] for block in blocks}
    assert "- what do you think about [allotments](topic)?\n" in text["ask_opinion"]
    assert text["venue"] == "- saffron yard 1\n- kelp garden\n"
    assert (tmp_path / "out/domain.yml").is_file()


def test_export_keeps_an_edited_assistant(kibitz, agenda, tmp_path):
    (tmp_path / "domain.yml").write_text("mine")
    assert "--replace" in kibitz("rasa", "export", agenda, tmp_path, code=1).err
    assert (tmp_path / "domain.yml").read_text() == "mine"


def test_the_evaluation_counts_wrong_slots(kibitz, agenda, tmp_path):
    turns = [
        {"user": "indian food", "constraints": {"food": "Indian"}},
        {"user": "any area", "constraints": {"food": "Indian", "area": "dontcare"}},
        {"user": "thanks", "constraints": {"food": "Indian", "area": "dontcare"}},
        {"user": "thanks", "constraints": {"food": "Thai", "area": "dontcare"}},
    ]
    path = tmp_path / "dialogues.jsonl"
    path.write_text("\n".join(json.dumps({"id": n, "turns": turns}) for n in (349, 350)))
    out = kibitz("evaluate", "chat", path, tmp_path / "venues.csv").out
    assert "Turns: 4" in out
    assert "all right: 3 (75.0%)" in out


def test_the_evaluation_catches_an_unfit_offer():
    from bot.chat.conversation import Turn
    from bot.chat.evaluation import LabelledDialogue, replay
    from generation.venues.venue import Venue

    dialogue = LabelledDialogue(id=1, turns=[{"user": "thai", "constraints": {"food": "thai"}}])
    turn = Turn.of(["Try Kelp Garden."], {"food": "thai"})
    figures = replay([dialogue], [Venue("Kelp Garden", food=("japanese",))], lambda *_: turn)
    assert len(figures.unfit_offers) == 1


class TestNlg:
    @pytest.fixture
    def bot(self, agenda):
        return Bot(load_agenda(agenda), action_runner(), seed=1)

    @pytest.mark.parametrize(
        ("request_", "expected"),
        [
            ({"response": "utter_opinion", "arguments": {"topic": "allotments"}}, "allotments"),
            ({"response": "utter_opinion", "arguments": {"topic": "opera"}}, "no view"),
            (
                {"response": "utter_venue", "tracker": {"slots": {"venue": "kelp garden"}}},
                "japanese",
            ),
            ({"response": "utter_venue", "arguments": {"mr": "name[Fig], food[Thai]"}}, "thai"),
        ],
    )
    def test_the_generators_answer(self, bot, request_, expected):
        assert expected in generate(bot, request_)["text"].lower()

    @pytest.mark.parametrize("slots", [{}, {"topic": "allotments"}])
    def test_no_opinion_follows_a_message_about_harm(self, bot, slots):
        said = {"text": "A man was killed at the allotments. What do you think?"}
        request = {"response": "utter_opinion", "tracker": {"slots": slots, "latest_message": said}}
        assert "harm to people" in generate(bot, request)["text"]

    def test_other_responses_come_from_the_domain(self, bot):
        variations = [
            {"text": "Hello {name}."},
            {"text": "Welcome back, {name}.", "condition": [{"name": "known", "value": True}]},
            {"text": "Hi.", "channel": "slack"},
        ]

        def greet(**slots):
            request = {"response": "utter_greet", "tracker": {"slots": slots}}
            return generate(bot, request, {"utter_greet": variations})

        assert greet(name="{known}") == {"text": "Hello {known}."}
        assert greet(name="Ann", known=True) == {"text": "Welcome back, Ann."}

    @pytest.mark.parametrize(
        ("body", "cause"), [([], "not a Rasa NLG request"), ({"response": "utter_x"}, "--domain")]
    )
    def test_a_bad_request_is_explained(self, bot, body, cause):
        with pytest.raises(BotError, match=cause):
            generate(bot, body)
