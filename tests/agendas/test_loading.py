from datetime import time, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import agendas
from agendas.content import News
from agendas.errors import AgendaError
from agendas.loading import load_agenda
from agendas.schema import Stance
from agendas.xor import xor

EXAMPLES = Path(agendas.__file__).parent / "examples"
BASE = "name: Bot\ntopics:\n  - name: cycling\n    stance: for\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("agenda") / "a.yaml"

    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_agenda(path)

    return load


@pytest.mark.parametrize(
    ("stance", "news", "sentiment"),
    [
        ("for", "good", 1),
        ("for", "bad", -1),
        ("against", "bad", 1),
        ("against", "good", -1),
        ("strongly for", "bad", -2),
        ("strongly against", "bad", 2),
        ("strongly for", "unsure", 0),
        ("against", "unsure", 0),
    ],
)
def test_xor(stance, news, sentiment):
    assert xor(Stance(stance), News(news)) == sentiment


def test_examples_load_with_paths_beside_them():
    campaign, fans, guide = (load_agenda(path) for path in sorted(EXAMPLES.glob("*.yaml")))
    assert campaign.topics[1].keywords["fare"] == 0.5
    assert campaign.pace.quiet == (time(22, 30), time(7))
    assert fans.topics[0].plural is True
    assert guide.restaurants == EXAMPLES / "venues.csv"
    assert guide.picks.at == ({4}, time(12))


def test_values_mean_what_the_operator_meant(load):
    agenda = load(
        "name: 1984\ntopics:\n  - name: no\n    stance: for\n    plural: no\n"
        "    keywords: [3.10, on, 007, 22:30, Bike Lane: 2]\nevery: 1 hour 30 min\n"
    )
    assert agenda.name == "1984"
    assert (agenda.topics[0].name, agenda.topics[0].plural) == ("no", False)
    assert agenda.topics[0].keywords == {"3.10": 1, "on": 1, "007": 1, "22:30": 1, "Bike Lane": 2}
    assert agenda.every == timedelta(minutes=90)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("  ", "\xa0\xa0"),
        lambda text: "---\n" + text,
        lambda text: text.replace("stance: for", "Stance: FOR").replace("atom\n", "Atom\n"),
        lambda text: text.replace("per_day", "Per-Day").replace("Europe", "europe"),
        lambda text: text.replace("[café, bike lane]", "café, bike lane"),
        lambda text: text.replace("bike lane", "“bike lane”"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(load, save):
    text = BASE + (
        "    keywords: [café, bike lane]\npace: {per_day: 3, timezone: Europe/London}\n"
        "channels:\n  - type: atom\n    path: out.xml\n"
    )
    assert load(save(text)) == load(text)


@pytest.mark.parametrize(
    ("extra", "line", "cause"),
    [
        ("name: Other\n", 5, "repeated from line 1"),
        ("    keywrods: [a]\n", 5, "Change it to `keywords`"),
        ("\tkeywords: [a]\n", 5, "tab"),
        ("    keywords:\n      - #cycling\n", 6, "# starts a comment"),
        ("    points:\n      - We are #1 in Europe\n", 6, "# cuts this value short"),
        ("    points:\n      - Fine.\n      - Fact: bikes are cheap\n", 7, "put it in quotes"),
        ("  - name: coal\n    stance: anti\n", 6, "'strongly for'"),
        ("  - name: coal\n", 5, "`stance` is missing"),
        ("  - {name: Cycling, stance: against}\n", 2, "listed twice"),
        ("every: 30\n", 5, "Give a unit"),
        ("feeds:\n  - https://a.example/\n  - a.example\n", 7, "not a web address"),
        ("feeds:\n  - https://a.example/?key=${KEY}\n", 6, "not filled in here"),
        ("restaurants: ~venues.csv\n", 5, "no home folder"),
        ("pace:\n  timezone: London\n", 6, "Europe/London"),
        ("channels:\n  - type: fax\n", 6, "no channel type 'fax'"),
        ("channels:\n  - type: webhook\n    urll: x\n", 7, "Change it to `url`"),
        ("channels: [{type: webhook, url: ${HOOK}}]\n", 5, "straight quotes"),
        ("blocked: [a, b\nevery: 1h\n", 5, "not closed"),
        ("picks: {at: fri 12:00}\n", 1, "Add `restaurants`"),
        ("blocked: " + "[" * 50 + "]" * 50, 5, "nested over"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_gets_its_line_and_cause(load, extra, line, cause):
    with pytest.raises(AgendaError) as caught:
        load(BASE + extra)
    assert f"a.yaml:{line}: " in str(caught.value)
    assert cause in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_legacy_encoding_is_named_not_misread(load):
    with pytest.raises(AgendaError, match=r":5: .*UTF-8"):
        load((BASE + "operator: Café\n").encode("cp1252"))


def test_alias_expansion_and_size_are_limited(load):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    with pytest.raises(AgendaError, match="over 200,000 values"):
        load(BASE + bomb)
    with pytest.raises(AgendaError, match="over the limit"):
        load(BASE + "#" * 2_000_001)


def test_a_secret_is_read_on_use_and_never_shown(load, monkeypatch):
    agenda = load(BASE + "notify: https://hooks.example/literal/${TOKEN}\n")
    with pytest.raises(AgendaError, match="TOKEN is not set"):
        agenda.notify.reveal()
    monkeypatch.setenv("TOKEN", "abc")
    assert agenda.notify.reveal() == "https://hooks.example/literal/abc"
    assert "literal" not in f"{agenda!r} {agenda.notify}"


@given(st.from_regex(r"[A-Za-z0-9][A-Za-z0-9.:_]{0,8}[A-Za-z0-9]", fullmatch=True))
def test_any_plain_word_stays_as_typed(load, word):
    if word != "null":
        assert load(BASE + f"blocked:\n  - {word}\n").blocked == (word,)


@given(st.data())
def test_any_slip_gives_an_agenda_or_a_line_number(load, data):
    text = (EXAMPLES / "campaign.yaml").read_text()
    at = data.draw(st.integers(0, len(text)))
    slip = data.draw(st.text("\t\n :-#[]{}&*!|>'\"%@,?a1", max_size=4))
    try:
        assert load(text[:at] + slip + text[at + data.draw(st.integers(0, 12)) :]).topics
    except AgendaError as error:
        assert str(error).split("a.yaml:")[1][0].isdigit()
