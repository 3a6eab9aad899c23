import gzip
import json

import pytest

from bot.demo.town import AGENDA, FEED
from bot.feeds.parsing import parse_feed
from bot.inputs import read_input
from bot.posts import as_sentence


def test_every_kind_of_input_gives_the_same_reading(kibitz, newsstand, town, tmp_path, data_folder):
    title, text = town["coal-mine"]
    line = json.dumps({"id": 7, "title": title, "text": text})
    url = newsstand.publish(title, text)
    files = {
        "a.jsonl": f"\r\n{line}\r\n".encode("utf-8-sig"),
        "a.jsonl.gz": gzip.compress(line.encode()),
        "a.txt": f"{title}\r\n\r\n{text}".encode("utf-16"),
        "a.html": newsstand.pages["/story/0"].encode(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    inputs = [*(tmp_path / name for name in files), url, f"{newsstand.url}/feed"]
    records = kibitz("respond", AGENDA, *inputs, "--json").records
    assert [(r["outcome"], r["topic"], r["sentiment"]) for r in records] == [
        ("drafted", "coal", -1)
    ] * 6
    assert records[0]["id"] == 7
    assert records[4]["text"].endswith(url)
    assert len({record["opinion"] for record in records}) == 6
    assert not data_folder.exists()


def test_a_bad_line_is_named_and_loses_no_other(kibitz, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"id": "a", "title": "Rain"}\n{oops\n{"x": 1}\n{"id": "b", "text": "Sun"}\n')
    ran = kibitz("respond", AGENDA, path, tmp_path / "absent.txt", "--json", code=1)
    assert [(r["id"], r["outcome"], r["matches"]) for r in ran.records] == [
        ("a", "off_topic", []),
        ("b", "off_topic", []),
    ]
    for fault in ("a.jsonl:2: not a JSON object", "a.jsonl:3: there is neither", "No such file"):
        assert fault in ran.err


def test_a_damaged_archive_or_address_is_a_fault_of_that_input_alone(tmp_path):
    path, whole = tmp_path / "a.jsonl.gz", gzip.compress(b'{"title": "Rain"}')
    for damaged in (whole[:10] + b"\xff" * 20, whole[:15]):
        path.write_bytes(damaged)
        [fault] = read_input(str(path))
        assert "a.jsonl.gz: the compressed file is damaged" in str(fault)
    [fault] = read_input("https://[town.test/story")
    assert "not a valid one" in str(fault)


def test_a_seed_repeats_the_wording(kibitz, town, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("\n".join(town["bike-lanes"]))
    first, again, other = (
        kibitz("respond", AGENDA, path, "--json", "--tree", "--seed", seed).records[0]
        for seed in (1, 1, 2)
    )
    assert first == again
    assert first["opinion"] != other["opinion"]
    assert first["text"] == f"{first['opinion']} Safe routes get more children riding to school."
    assert first["tree"].startswith("S[+")


@pytest.mark.parametrize(
    ("point", "sentence"),
    [
        ("Bikes are cheap", "Bikes are cheap."),
        ("Why wait?", "Why wait?"),
        ("Go #bikes", "Go #bikes"),
    ],
)
def test_a_point_ends_like_a_sentence(point, sentence):
    assert as_sentence(point) == sentence


def test_the_demo_takes_each_side_and_keeps_nothing(kibitz, data_folder):
    assert not any(item.teaser for item in parse_feed(FEED.read_bytes()).items), "it would fetch"
    shown = " ".join(kibitz("demo", "--seed", 1).out.split())
    for line in (
        "strongly for cycling ⊕ good news for it → strongly positive (+2)",
        "strongly for cycling ⊕ bad news for it → strongly negative (-2)",
        "against coal ⊕ bad news for it → positive (+1)",
        "against coal ⊕ good news for it → negative (-1)",
        "no comment (sensitive)",
        "no comment (off_topic)",
    ):
        assert line in shown
    assert not data_folder.exists()


def test_init_writes_an_agenda_that_passes_check_and_never_overwrites(kibitz, tmp_path):
    path = tmp_path / "guide/agenda.yaml"
    kibitz("init", path, "--example", "food-guide")
    checked = kibitz("check", path, "--offline").out
    assert "venues.csv: 8 venues" in checked
    assert "independent restaurants are" in checked
    assert "exists already" in kibitz("init", path, code=1).err


def test_check_names_a_feed_that_fails(kibitz, newsstand, town, town_agenda):
    newsstand.publish(*town["coins"])
    checked = kibitz("check", town_agenda(feeds=("/feed", "/missing")), code=1).out
    assert f"✓ {newsstand.url}/feed: 1 item" in checked
    assert f"✗ {newsstand.url}/missing" in checked
    assert not newsstand.posted


def test_check_warns_of_a_topic_that_will_get_no_wording(kibitz, tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text(
        "name: A\ntopics:\n  - {name: refugees, stance: against}\n"
        "  - {name: Ottokar Venn, stance: for, keywords: [Venn]}\n"
    )
    checked = kibitz("check", path, "--offline").out
    assert checked.count("no wording") == checked.count("no wording against refugees") == 1
    assert "Ottokar Venn: kind person" in checked


def test_respond_says_that_welcoming_hardship_would_be_held(kibitz, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("Coal plant to close with loss of 400 jobs")
    [record] = kibitz("respond", AGENDA, path, "--json").records
    assert record["sentiment"] == 1
    assert record["held_because"].endswith("tells of hardship or harm")
