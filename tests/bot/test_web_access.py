from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from bot.errors import BotError
from bot.web.access import GUESSES_PER_MINUTE, LOGIN_COOKIE, Access
from bot.web.server import listen
from tests.bot.web_desk import TOKEN, open_desk

BROWSER = {"Accept": "text/html"}


@pytest.fixture
def desk(town_agenda, db):
    with open_desk([town_agenda()], db) as desk:
        yield desk


@pytest.fixture
def locked(town_agenda, db):
    access = Access("127.0.0.1", ["https://Bot.Example.org/"], TOKEN)
    with open_desk([town_agenda()], db, access) as desk:
        yield desk


@pytest.mark.parametrize(
    ("host", "names"),
    [("0.0.0.0", []), ("::", []), ("", []), ("192.0.2.1", []), ("127.0.0.1", ["bot.example.org"])],
)
def test_anywhere_but_loopback_needs_a_token(host, names):
    with pytest.raises(BotError, match="Set KIBITZ_TOKEN"):
        Access(host, names)
    assert Access(host, names, TOKEN).needs_login


def test_loopback_needs_none():
    assert not any(Access(host).needs_login for host in ("127.0.0.1", "localhost", "::1", "[::1]"))


def test_serve_names_what_stops_it(kibitz, town_agenda, monkeypatch):
    monkeypatch.setenv("KIBITZ_TOKEN", "hunter2")
    refusal = kibitz("serve", town_agenda(), code=1).err
    assert "16 characters" in refusal and "hunter2" not in refusal
    monkeypatch.delenv("KIBITZ_TOKEN")
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert "already in use" in kibitz("serve", town_agenda(), "--port", port, code=1).err


def test_only_loopback_names_are_answered(desk):
    def status(host, path="/a/town"):
        return desk.web.get(path, headers={"Host": host}).status_code

    assert [status(h) for h in ("localhost:1", "LOCALHOST", "[::1]:80", "127.0.0.1")] == [200] * 4
    for host in (
        "evil.example",
        "localhost.evil.example",
        "127.0.0.1.evil.example",
        "10.0.0.1",
        "",
    ):
        assert status(host) == status(host, "/metrics") == status(host, "/nowhere") == 403


def test_a_proxy_cannot_expose_a_page_without_a_login(desk):
    answer = desk.web.get("/a/town", headers={"X-Forwarded-For": "192.0.2.7"})
    assert answer.status_code == 403 and "KIBITZ_TOKEN" in answer.text


def test_requests_from_other_sites_change_nothing(desk):
    draft = desk.draft()
    address = f"{desk.url}/a/town/drafts/{draft.id}/reject"
    with httpx.Client(verify=False) as stranger:
        for headers in (
            {"Origin": "https://evil.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "cross-site", "Origin": desk.url},
            {"Sec-Fetch-Site": "same-site"},
            {"Content-Type": "text/plain; application/json"},
            {},
        ):
            assert stranger.post(address, headers=headers).status_code == 403
        assert stranger.get(address).status_code == 405
        assert "access-control-allow-origin" not in stranger.options(address).headers
        assert desk.stored(draft).status == "waiting"
        assert stranger.post(address, headers={"Sec-Fetch-Site": "same-origin"}).status_code == 303
    assert desk.stored(draft).status == "rejected"


def test_every_answer_carries_the_policy(desk):
    for path in ("/a/town", "/nowhere", "/a/town/drafts/9", "/static/0/icons.svg", "/healthz"):
        policy = desk.web.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
    assert desk.web.get("/static/0/..%2Faccess.py").status_code == 404


def test_oversized_requests_are_refused(desk):
    declared = {"Content-Length": "5000000", "Origin": desk.url}
    with closing(HTTPConnection(desk.url.removeprefix("http://"), timeout=10)) as connection:
        connection.request("POST", "/a/town/length", headers=declared)
        assert connection.getresponse().status == 413


def test_nothing_but_health_is_open_before_login(locked):
    draft = locked.draft("A private headline")
    for path in ("", "/posts", "/articles", "/feeds", "/trends", "/pulse", f"/drafts/{draft.id}"):
        assert locked.web.get(f"/a/town{path}").status_code == 401
    for path in ("/chat", "/length", "/pause", f"/drafts/{draft.id}/reject"):
        assert locked.web.post(f"/a/town{path}").status_code == 401
    assert locked.web.get("/metrics").status_code == 401
    assert locked.web.get("/healthz").status_code == 200
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert locked.web.get("/metrics", headers=bearer).status_code == 200


def test_signing_in_and_out(locked):
    login = locked.web.get("/a/town/articles?q=coal", headers=BROWSER).headers["location"]
    assert locked.web.post(login, data={"token": "wrong é"}).status_code == 401
    answer = locked.web.post(login, data={"token": f" {TOKEN}\n"})
    assert answer.headers["location"] == "/a/town/articles?q=coal"
    cookie = answer.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "enough" not in cookie
    assert locked.web.get("/a/town").status_code == 200
    assert locked.web.get("/login?next=//evil.example").headers["location"] == "/"
    locked.web.post("/logout")
    assert locked.web.get("/a/town").status_code == 401


def test_a_cookie_from_another_token_is_no_login(locked):
    for cookie in (Access("::1", token="x" * 16).login_cookie(), "operator", "a.b.c"):
        headers = {"Cookie": f"{LOGIN_COOKIE}={cookie}"}
        assert locked.web.get("/a/town", headers=headers).status_code == 401


def test_behind_https_the_cookie_is_secure(locked):
    proxied = {"Host": "bot.example.org", "Origin": "https://bot.example.org"}
    answer = locked.web.post("/login", data={"token": TOKEN}, headers=proxied)
    assert "Secure" in answer.headers["set-cookie"]
    assert locked.web.get("/healthz", headers={"Host": "192.0.2.1:8080"}).status_code == 200
    assert locked.web.get("/healthz", headers={"Host": "evil.example"}).status_code == 403


def test_guessing_is_slowed(locked):
    for _ in range(GUESSES_PER_MINUTE):
        assert locked.web.post("/login", data={"token": "guess"}).status_code == 401
    assert locked.web.post("/login", data={"token": TOKEN}).status_code == 429
