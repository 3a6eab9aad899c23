"""Small servers on loopback, written from each platform's documentation, that can misbehave."""

import base64
import html
import itertools
import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

SECRET = "s3cr3t-w0rd"


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def data(self):
        if "json" in self.headers.get("content-type", ""):
            return json.loads(self.body)
        return dict(parse_qsl(self.body.decode()))


class Fake:
    """`faults` holds what happens to the next posts: a status, or a way of losing the answer."""

    stall = 0.4

    def __init__(self):
        self.requests, self.faults, self.wait = [], [], 600
        self._lock, self._ids = threading.Lock(), itertools.count(1001)
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                parts, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
                headers = {name.lower(): value for name, value in self.headers.items()}
                query, body = dict(parse_qsl(parts.query)), self.rfile.read(length)
                if len(body) < length:
                    return
                if answer := fake.serve(Request(self.command, parts.path, query, headers, body)):
                    content = json.dumps(answer[1]).encode()
                    self.send_response(answer[0])
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(content)))
                    for name, value in fake.limit_headers().items() if answer[0] == 429 else ():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            do_GET = do_POST = do_PATCH = do_DELETE = handle_any

            def handle(self):
                with suppress(ConnectionError):
                    super().handle()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def serve(self, request):
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults and self.is_post(request) else None
        if isinstance(fault, int):
            return fault, {"error": f"No: {request.path} {request.headers.get('authorization')}"}
        if fault == "late":
            time.sleep(self.stall)
        with self._lock:
            answer = self.answer(request)
        if fault == "timeout after success":
            time.sleep(self.stall)
        if fault == "500 after success":
            return 500, {"error": "InternalServerError"}
        return None if fault == "hang-up after success" else answer

    def limit_headers(self):
        return {"Retry-After": str(self.wait)}

    def is_post(self, request):
        return request.method == "POST"

    @property
    def sends(self):
        return [request for request in self.requests if self.is_post(request)]


class FakeHook(Fake):
    """Drops a repeated Idempotency-Key, as a webhook's receiver should. Slack sends none."""

    def __init__(self, kind="webhook"):
        super().__init__()
        self.posts = {}
        self.settings = {"type": kind, "url": f"{self.url}/hooks/{SECRET}"}

    @property
    def texts(self):
        return [post["text"] for post in self.posts.values()]

    def answer(self, request):
        self.posts.setdefault(request.headers.get("idempotency-key", next(self._ids)), request.data)
        return 200, "ok"


class FakeDiscord(Fake):
    def __init__(self):
        super().__init__()
        self.posts, self.senders = {}, {}
        self.settings = {"type": "discord", "url": f"{self.url}/api/webhooks/1/{SECRET}"}

    @property
    def texts(self):
        return [post["content"] for post in self.posts.values()]

    def answer(self, request):
        if request.method == "GET":
            return 200, {"id": "1"}
        if request.method == "DELETE":
            hook, _, number = request.path.partition("/messages/")
            if self.senders.get(number) == hook and self.posts.pop(number, None):
                return 200, {}
            return 404, {"message": "Unknown Message", "code": 10008}
        self.posts[number := str(next(self._ids))] = request.data
        self.senders[number] = request.path
        return 200, {"id": number} if request.query.get("wait") == "true" else {}


class FakeMastodon(Fake):
    """It has forgotten every Idempotency-Key, as a real one does after an hour."""

    def __init__(self):
        super().__init__()
        self.me = self.account("kibitz", bot=True)
        self.posts, self.others, self.notifications, self.limit = {}, {}, [], 500
        self.settings = {"type": "mastodon", "server": self.url, "token": SECRET}

    @property
    def texts(self):
        return [post["text"] for post in self.posts.values()]

    def account(self, name, **more):
        url = f"{self.url}/@{name}"
        return {
            "id": name,
            "acct": name,
            "url": url,
            "bot": False,
            "note": "",
            "fields": [],
            **more,
        }

    def status(self, account, text, **more):
        shown = re.sub(r"(?<!\S)(@\w+)@[\w.]+", r"<span>\1</span>", html.escape(text))
        number = str(next(self._ids))
        return {
            "id": number,
            "url": f"{account['url']}/{number}",
            "created_at": datetime.now(UTC).isoformat(),
            "account": account,
            "text": text,
            "content": f"<p>{shown}</p>",
            "visibility": "public",
            "in_reply_to_id": None,
            **more,
        }

    def mention(self, text, by="ann", author=None, **more):
        more = {"mentions": [{"id": "kibitz"}], **more}
        status = self.status(self.account(by, **author or {}), f"@kibitz {text}", **more)
        self.others[status["id"]] = status
        self.notifications.append({"id": str(next(self._ids)), "type": "mention", "status": status})
        return status["id"]

    def limit_headers(self):
        reset = datetime.now(UTC) + timedelta(seconds=self.wait)
        return {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset.isoformat()}

    def answer(self, request):
        if request.headers.get("authorization") != f"Bearer {SECRET}":
            return 401, {"error": "The access token is invalid"}
        query, known = request.query, self.posts | self.others
        match request.method, *request.path.strip("/").split("/")[2:]:
            case "GET", "instance":
                limits = {"statuses": {"max_characters": self.limit}}
                return 200, {
                    "version": "4.3.0",
                    "api_versions": {"mastodon": 2},
                    "configuration": limits,
                }
            case "GET", "accounts", "verify_credentials":
                return 200, self.me
            case "PATCH", "accounts", "update_credentials":
                self.me["bot"] = request.data["bot"] in ("1", "true")
                return 200, self.me
            case "GET", "accounts", _, "statuses":
                older = [s for s in self.posts.values() if s["id"] < query.get("max_id", "a")]
                return 200, older[::-1][: int(query["limit"])]
            case "GET", "notifications":
                newer = [n for n in self.notifications if n["id"] > query.get("min_id", "")]
                limit = int(query["limit"])
                return 200, (newer[:limit] if "min_id" in query else newer[-limit:])[::-1]
            case "POST", "statuses" if request.data.get("in_reply_to_id") in (None, *known):
                kept = {k: request.data.get(k) for k in ("visibility", "in_reply_to_id")}
                status = self.status(self.me, request.data["status"], **kept)
                self.posts[status["id"]] = status
                return 200, status
            case "GET", "statuses", number, "context" if number in known:
                ancestors = []
                while number := known[number]["in_reply_to_id"]:
                    ancestors.insert(0, known[number])
                return 200, {"ancestors": ancestors, "descendants": []}
            case "DELETE", "statuses", number if number in self.posts:
                return 200, self.posts.pop(number)
        return 404, {"error": "Record not found"}


class FakeBluesky(Fake):
    """A PDS and the notifications of an AppView."""

    def __init__(self, did="did:plc:kibitz"):
        super().__init__()
        self.did, self.posts, self.notifications = did, {}, []
        self.profile = {"labels": {"values": [{"val": "bot"}]}}
        self.tokens, self.token_life = set(), 7200
        self.settings = {
            "type": "bluesky",
            "server": self.url,
            "handle": "kibitz.test",
            "password": SECRET,
        }

    @property
    def texts(self):
        return [post["text"] for post in self.posts.values()]

    def calls(self, method):
        return sum(request.path.endswith(method) for request in self.requests)

    def mention(self, text, by="ann", author=None, tagged=True, post=None, **record):
        tag = {"$type": "app.bsky.richtext.facet#mention", "did": self.did}
        facets = [{"index": {"byteStart": 0, "byteEnd": 12}, "features": [tag]}] if tagged else []
        text = f"@kibitz.test {text}" if tagged else text
        post = post or {
            "uri": f"at://did:plc:{by}/app.bsky.feed.post/{next(self._ids)}",
            "cid": "c",
        }
        note = {
            "author": {"did": f"did:plc:{by}", "handle": f"{by}.test", **(author or {})},
            "reason": "mention" if tagged else "reply",
            "record": {"text": text, "facets": facets, **record},
            "indexedAt": datetime.now(UTC).isoformat(),
        }
        self.notifications.insert(0, post | note)
        return post

    def is_post(self, request):
        return request.path.endswith("putRecord")

    def limit_headers(self):
        return {"RateLimit-Reset": str(int(time.time() + self.wait))}

    def answer(self, request):
        method, query = request.path.rpartition(".")[2], request.query
        if method == "listNotifications":
            start = int(query.get("cursor", 0))
            end = start + int(query["limit"])
            more = {"cursor": str(end)} if end < len(self.notifications) else {}
            return 200, {"notifications": self.notifications[start:end], **more}
        if method == "createSession":
            right = request.data["password"] == SECRET
            return self._session() if right else (401, {"error": "AuthenticationRequired"})
        if request.headers.get("authorization", "").removeprefix("Bearer ") not in self.tokens:
            return 400, {"error": "ExpiredToken"}
        if method == "refreshSession":
            return self._session()
        if method == "getRecord":
            value = self.profile if query["rkey"] == "self" else self.posts.get(query["rkey"])
            return (
                (200, {"cid": "c", "value": value}) if value else (400, {"error": "RecordNotFound"})
            )
        if method == "deleteRecord":
            self.posts.pop(request.data["rkey"], None)
        elif request.data["rkey"] == "self":
            self.profile = request.data["record"]
        else:
            self.posts[request.data["rkey"]] = request.data["record"]
        return 200, {}

    def _session(self):
        def token():
            claims = json.dumps(
                {"exp": int(time.time() + self.token_life), "jti": str(next(self._ids))}
            )
            return "e30." + base64.urlsafe_b64encode(claims.encode()).decode().rstrip("=") + ".c2ln"

        tokens = {"accessJwt": token(), "refreshJwt": token()}
        self.tokens |= set(tokens.values())
        return 200, {"did": self.did, "handle": "kibitz.test", **tokens}
