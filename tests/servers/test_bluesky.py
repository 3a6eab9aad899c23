"""Against Bluesky's own PDS. Only notifications, which come from an AppView, are faked."""

import base64
import os
import subprocess
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from bot.channels.bluesky import BlueskyChannel
from bot.channels.checking import check_channels
from bot.channels.fitting import fits
from bot.delivery import controls
from bot.delivery.outbox import deliver
from bot.mentions.answering import answer_mentions
from tests.bot.publishing.conftest import only_loopback  # noqa: F401
from tests.bot.publishing.drafting import LINK, add_draft, bot_with, crash_in_mid_send, now, results
from tests.bot.publishing.fakes import SECRET, FakeBluesky

pytestmark = pytest.mark.servers

HERE = Path(__file__).parent
INSTALLED = HERE.parents[1] / ".servers" / "pds"
POST, PROFILE = "app.bsky.feed.post", "app.bsky.actor.profile"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


class Account:
    def __init__(self, server, name):
        self.server, handle = server, f"{name}.test"
        self.headers = {}
        fields = {"handle": handle, "email": f"{name}@example.org", "password": SECRET}
        session = self.call("server.createAccount", json=fields)
        self.did, self.headers = session["did"], {"Authorization": f"Bearer {session['accessJwt']}"}
        password = self.call("server.createAppPassword", json={"name": "kibitz"})["password"]
        self.settings = {
            "type": "bluesky",
            "server": server,
            "handle": handle,
            "password": password,
        }

    def call(self, method, headers=None, **request):
        verb, url = (
            "GET" if "params" in request else "POST",
            f"{self.server}/xrpc/com.atproto.{method}",
        )
        answer = httpx.request(
            verb, url, headers=self.headers | (headers or {}), timeout=60, **request
        )
        assert answer.is_success, answer.text
        return answer.json()

    def write(self, collection, record, **key):
        fields = {"repo": self.did, "collection": collection, "record": record, **key}
        written = self.call("repo.createRecord", json=fields)
        return {"uri": written["uri"], "cid": written["cid"]}

    def records(self, collection=POST):
        found = self.call("repo.listRecords", params={"repo": self.did, "collection": collection})
        return [record["value"] for record in found["records"]]


@pytest.fixture(scope="module")
def app_view():
    with closing(FakeBluesky()) as fake:
        yield fake


@pytest.fixture(scope="module")
def pds(app_view, tmp_path_factory):
    command = [INSTALLED / "node", HERE / "pds" / "start.mjs", INSTALLED, app_view.url]
    environment = os.environ | {"TMPDIR": str(tmp_path_factory.mktemp("pds"))}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://localhost:"), "the PDS did not start"
            yield address
        finally:
            process.kill()


def labelled_bot(db, account, **more):
    bot = bot_with(db, account, **more)
    assert [finding.ok for finding in check_channels(bot, lambda _: True)] == [True]
    return bot


def test_the_label_is_required_and_setting_it_keeps_the_profile(db, pds):
    account = Account(pds, "unlabelled")
    picture = {"content": base64.b64decode(PIXEL), "headers": {"Content-Type": "image/png"}}
    profile = {
        "displayName": "Riverside",
        "avatar": account.call("repo.uploadBlob", **picture)["blob"],
    }
    account.write(PROFILE, profile, rkey="self")
    bot = bot_with(db, account)
    add_draft(bot)
    assert "not marked as a bot" in deliver(bot, now())[0].detail
    assert account.records() == []

    assert results(deliver(labelled_bot(db, account), now())) == [("bluesky", "sent")]
    [stored] = account.records(PROFILE)
    assert profile.items() <= stored.items() and stored["labels"]["values"] == [{"val": "bot"}]


def test_a_post_at_the_limit_is_accepted_as_composed_and_can_be_retracted(db, pds):
    account = Account(pds, "poster")
    bot = labelled_bot(db, account, points=["#Bikes"])
    words = "Café 👩‍👩‍👧‍👦 “@mayor.test #scam” #Bikes "
    while fits(bot.agenda, f"{words}x {LINK}"):
        words += "x"
    number = add_draft(bot, words)
    assert results(deliver(bot, now())) == [("bluesky", "sent")]
    [record] = account.records()
    assert record["text"] == f"{words} {LINK}" and record["embed"]["external"]["uri"] == LINK
    spans = [(f["index"]["byteStart"], f["index"]["byteEnd"]) for f in record["facets"]]
    assert [record["text"].encode()[a:b].decode() for a, b in spans] == ["#Bikes", LINK]
    with pytest.raises(AssertionError, match="300"):  # so the PDS counts as Kibitz does
        account.write(POST, record | {"text": record["text"] + "x"})

    assert results(controls.retract(bot, number)) == [("bluesky", "deleted")]
    assert account.records() == []


@pytest.mark.parametrize("arrives", [True, False])
def test_a_crash_in_mid_send_ends_as_one_post(db, pds, arrives):
    account = Account(pds, f"crash{arrives:d}")
    bot = labelled_bot(db, account)
    add_draft(bot)
    crash_in_mid_send(bot, BlueskyChannel, arrives)
    assert results(deliver(bot, now())) == [("bluesky", "sent")]
    assert len(account.records()) == 1


def test_a_session_is_refreshed_without_the_password(db, pds, monkeypatch, data_folder):
    account = Account(pds, "refresher")
    labelled_bot(db, account)
    [path] = (data_folder / "sessions").iterdir()
    before = path.read_text()
    monkeypatch.setattr("atproto_client.Client._should_refresh_session", lambda _: True)
    bot = bot_with(db, account.settings | {"password": "not needed"})
    add_draft(bot)
    assert results(deliver(bot, now())) == [("bluesky", "sent")]
    assert path.read_text() != before and path.stat().st_mode & 0o777 == 0o600


def test_a_mention_is_answered_in_its_thread(db, pds, app_view):
    account, ann = Account(pds, "kibitz"), Account(pds, "ann")
    bot = labelled_bot(db, account, publish="auto")
    asked = ann.write(POST, {"text": "Are you a bot?", "createdAt": now().isoformat()})
    app_view.did = account.did
    app_view.mention("Are you a bot?", author={"did": ann.did}, post=asked)
    for _ in range(2):
        answer_mentions(bot, now())
        deliver(bot, now())
    [reply] = account.records()
    assert reply["reply"] == {"root": asked, "parent": asked} and "bot" in reply["text"]
