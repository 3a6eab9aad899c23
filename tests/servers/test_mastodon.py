"""Against snac2, a real server with Mastodon's API. What it lacks is tested against a fake."""

import json
import socket
import subprocess
import time
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from bot.channels.checking import check_channels
from bot.channels.mastodon import MastodonChannel
from bot.delivery import controls
from bot.delivery.outbox import deliver
from bot.mentions.answering import answer_mentions
from tests.bot.publishing.conftest import only_loopback  # noqa: F401
from tests.bot.publishing.drafting import LINK, add_draft, bot_with, crash_in_mid_send, now, results

pytestmark = pytest.mark.servers

SNAC = Path(__file__).parents[2] / ".servers" / "snac" / "snac"
NAMES = ("unflagged", "poster", "crash0", "crash1", "kibitz", "ann", "mayor")


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)
    return found


class Account:
    def __init__(self, server, name, password):
        login = {"login": name, "passwd": password}
        token = httpx.post(f"{server}/oauth/x-snac-get-token", data=login).text.strip()
        self.server, self.headers = server, {"Authorization": f"Bearer {token}"}
        self.settings = {"type": "mastodon", "server": server, "token": token}
        self.id = self.call("accounts/verify_credentials")["id"]

    def call(self, path, **data):
        url, method = f"{self.server}/api/v1/{path}", "POST" if data else "GET"
        answer = httpx.request(method, url, headers=self.headers, json=data or None, timeout=30)
        return answer.raise_for_status().json()

    def posts(self):
        return self.call(f"accounts/{self.id}/statuses")


@pytest.fixture(scope="module")
def accounts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snac") / "data"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    answers = f"127.0.0.1\n{port}\n127.0.0.1:{port}\n\n\n"
    subprocess.run(
        [SNAC, "init", folder], input=answers, text=True, check=True, capture_output=True
    )
    settings = json.loads((folder / "server.json").read_text())
    assert settings["address"] == "127.0.0.1"
    settings |= {"protocol": "http", "num_threads": 32, "disable_inbox_collection": True}
    (folder / "server.json").write_text(json.dumps(settings))
    passwords = {}
    for name in NAMES:
        said = subprocess.check_output([SNAC, "adduser", folder, name], text=True)
        passwords[name] = said.partition("password is ")[2].split()[0]

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([SNAC, "httpd", folder], stderr=subprocess.DEVNULL) as process:
        try:
            eventually(listening)
            yield {
                name: Account(f"http://127.0.0.1:{port}", name, passwords[name]) for name in NAMES
            }
        finally:
            process.kill()


def flagged_bot(db, account, **more):
    bot = bot_with(db, account, **more)
    [finding] = check_channels(bot, lambda _: True)
    assert finding.ok, finding.message
    return bot


def test_the_bot_flag_is_required_and_check_sets_it(db, accounts):
    account = accounts["unflagged"]
    bot = bot_with(db, account)
    add_draft(bot)
    assert "not marked as a bot" in deliver(bot, now())[0].detail
    assert results(deliver(flagged_bot(db, account), now())) == [("mastodon", "sent")]
    assert account.call("accounts/verify_credentials")["bot"] is True
    assert len(eventually(account.posts)) == 1


def test_quoted_text_stays_text_and_the_link_is_whole(db, accounts):
    account = accounts["poster"]
    bot = flagged_bot(db, account, points=["#Bikes"])
    host = account.server.removeprefix("http://")
    number = add_draft(bot, f"Good. “Ask @mayor@{host} or @mayor about #scam” #Bikes")
    deliver(bot, now())
    [post] = eventually(account.posts)
    assert f'href="{LINK}"' in post["content"] and post["mentions"] == []
    assert [tag["name"].lower().lstrip("#") for tag in post["tags"]] == ["bikes"]
    # This server cannot delete, and the operator must hear so.
    assert [event.is_problem for event in controls.retract(bot, number)] == [True]


@pytest.mark.parametrize("arrives", [True, False])
def test_a_crash_in_mid_send_ends_as_one_post(db, accounts, arrives):
    account = accounts[f"crash{arrives:d}"]
    bot = flagged_bot(db, account)
    add_draft(bot, "Lanes & more: “it's 2 < 3, @mayor”.")
    crash_in_mid_send(bot, MastodonChannel, arrives)
    assert results(deliver(bot, now() + timedelta(minutes=2))) == [("mastodon", "sent")]
    assert len(eventually(account.posts)) == 1


def test_a_mention_is_answered_once_in_its_thread(db, accounts):
    account, ann = accounts["kibitz"], accounts["ann"]
    bot = flagged_bot(db, account, publish="auto")
    asked = ann.call("statuses", status="@kibitz Are you a bot?", visibility="public")
    assert results(eventually(lambda: answer_mentions(bot, now()))) == [
        ("mastodon", "reply drafted")
    ]
    assert results(deliver(bot, now())) == [("mastodon", "sent")]
    assert answer_mentions(bot, now()) + deliver(bot, now()) == []

    def replies():
        return [note["status"] for note in ann.call("notifications") if note["type"] == "mention"]

    [reply] = eventually(replies)
    assert reply["in_reply_to_id"] == asked["id"] and "bot" in reply["content"]
