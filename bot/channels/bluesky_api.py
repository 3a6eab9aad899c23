"""A logged-in atproto client. Logins are rationed, so its session is kept and refreshed."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import httpx
from atproto_client import Client, Session, SessionEvent
from atproto_client.exceptions import RequestErrorBase
from atproto_client.models.dot_dict import DotDict
from atproto_client.request import Request
from atproto_core.exceptions import AtProtocolError
from filelock import FileLock

from agendas.channels import BlueskySettings
from bot.channels import base
from bot.channels.base import ChannelError, Payload, UnavailableError, UnknownResultError
from bot.channels.files import replace_file
from bot.channels.hooks import GoneError, failure, retry_after, reveal
from bot.paths import data_folder

APP_VIEW = {"atproto-proxy": "did:web:api.bsky.app#bsky_appview"}
WAIT_AFTER_WRONG_PASSWORD = timedelta(minutes=30)
REFRESH_MARGIN_SECONDS = 20 * 60  # the library refreshes 15 minutes before the end

# A dry run may not write the file, nor use up its refresh token.
_dry_run_sessions: dict[Path, str] = {}


class SessionEndedError(UnavailableError):
    """The server no longer accepts the stored tokens."""


class Account:
    def __init__(self, settings: BlueskySettings, dry_run: bool) -> None:
        self._settings, self._dry_run = settings, dry_run
        self._password = reveal(settings.password)
        name = hashlib.sha256(f"{settings.server} {settings.handle}".encode()).hexdigest()[:16]
        self._path = data_folder() / "sessions" / f"bluesky-{name}"
        self._client = Client(settings.server, Request(timeout=base.TIMEOUT_SECONDS))
        self._client.on_session_change(self._session_changed)
        self.did = ""
        try:
            if not self._resume():
                self._log_in()
        except ChannelError:
            self.close()
            raise

    def query(self, method: str, **params: Any) -> Payload:
        given = {name: value for name, value in params.items() if value is not None}
        headers = APP_VIEW if method.startswith("app.bsky.") else {}
        return self._call("invoke_query", method, params=DotDict(given), headers=headers)

    def procedure(self, method: str, data: Payload) -> Payload:
        body = DotDict({"repo": self.did, **data})
        return self._call("invoke_procedure", method, data=body, input_encoding="application/json")

    def record(self, collection: str, key: str) -> Payload | None:
        with suppress(GoneError):
            return self.query(
                "com.atproto.repo.getRecord", repo=self.did, collection=collection, rkey=key
            )
        return None

    def close(self) -> None:
        self._client.request.close()

    def _call(self, invoke: str, method: str, **arguments: Any) -> Payload:
        def attempt() -> Payload:
            with self._sorted_errors():
                return dict(getattr(self._client, invoke)(method, **arguments).content or {})

        try:
            return attempt()
        except SessionEndedError:
            self._log_in()
            return attempt()

    def _resume(self) -> bool:
        try:
            stored = _dry_run_sessions.get(self._path) if self._dry_run else None
            session = Session.decode(stored or self._path.read_text(encoding="utf-8"))
            seconds_left = (session.access_jwt_payload.exp or 0) - time.time()
        except (OSError, ValueError, AtProtocolError):
            return False
        if self._dry_run and seconds_left < REFRESH_MARGIN_SECONDS:
            return False
        self._client.login(session_string=session.encode(), fetch_bsky_profile=False)
        self.did = session.did
        return True

    def _log_in(self) -> None:
        self._client.update_base_url(self._settings.server)
        try:
            with self._sorted_errors():
                self._client.login(self._settings.handle, self._password, fetch_bsky_profile=False)
        except SessionEndedError:
            raise UnavailableError(
                f"the server refused the login of {self._settings.handle}. "
                "Check the handle and the app password, then run `kibitz resume`",
                WAIT_AFTER_WRONG_PASSWORD,
            ) from None

    def _session_changed(self, event: SessionEvent, session: Session) -> None:
        self.did = session.did
        if event == SessionEvent.IMPORT:
            return
        if self._dry_run:
            _dry_run_sessions[self._path] = session.encode()
            return
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(data_folder() / "locks" / "sessions"):
                replace_file(self._path, session.encode().encode(), 0o600)
        except OSError as error:
            reason = f"{self._path} cannot be written: {error.strerror}"
            raise UnavailableError(reason, WAIT_AFTER_WRONG_PASSWORD) from None

    @contextmanager
    def _sorted_errors(self) -> Iterator[None]:
        try:
            yield
        except (AtProtocolError, httpx.HTTPError, ValueError, TypeError) as error:
            if isinstance(error, RequestErrorBase) and error.response:
                raise self._failure(error.response) from None
            raise UnknownResultError(
                f"no usable answer came from {self._settings.server}"
            ) from None

    def _failure(self, answer: Any) -> ChannelError:
        name = str(getattr(answer.content, "error", None) or "")
        if answer.status_code == 401 or name in ("ExpiredToken", "InvalidToken"):
            return SessionEndedError("the server does not accept the account's session")
        if name == "RecordNotFound":
            return GoneError("there is no such record")
        wait = retry_after(answer.headers.get("retry-after"))
        if (reset := answer.headers.get("ratelimit-reset", "")).isdigit():
            wait = retry_after(str(int(reset) - time.time()))
        detail = f"{name} {getattr(answer.content, 'message', None) or ''}".strip()
        for secret in (self._password, *self._tokens()):
            detail = detail.replace(secret, "…")
        return failure(answer.status_code, wait, detail=detail)

    def _tokens(self) -> tuple[str, ...]:
        if not self.did:
            return ()
        session = Session.decode(self._client.export_session_string())
        return session.access_jwt, session.refresh_jwt
