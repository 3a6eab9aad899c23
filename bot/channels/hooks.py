"""Requests to an address that is itself a secret."""

import json
import logging
import time
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING

from agendas.errors import AgendaError
from agendas.values import Secret
from bot.channels import base
from bot.channels.base import (
    ChannelError,
    Payload,
    RefusedError,
    UnavailableError,
    UnknownResultError,
)
from bot.channels.spans import printable

if TYPE_CHECKING:
    import httpx

USER_AGENT = "Kibitz (bot)"
MAX_ANSWER_BYTES = 100_000
DEFAULT_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(days=1)

# httpx logs the URL of every request.
_requesting: ContextVar[bool] = ContextVar("requesting", default=False)
logging.getLogger("httpx").addFilter(lambda _record: not _requesting.get())


class GoneError(UnavailableError):
    """The server answered 404."""


def reveal(secret: Secret) -> str:
    try:
        return secret.reveal()
    except AgendaError as error:
        raise UnavailableError(str(error)) from None


def encode(body: Payload) -> bytes:
    return json.dumps(body).encode()


def retry_after(header: str | None) -> timedelta:
    """Retry-After is a number of seconds or a date."""
    try:
        wait = timedelta(seconds=float(header or ""))
    except (ValueError, OverflowError):
        try:
            wait = parsedate_to_datetime(header or "") - datetime.now(UTC)
        except (ValueError, TypeError):
            wait = DEFAULT_WAIT
    return max(timedelta(), min(wait, LONGEST_WAIT))


def failure(
    status: int,
    wait: timedelta = DEFAULT_WAIT,
    if_rejected: timedelta = timedelta(),
    detail: str = "",
) -> ChannelError:
    """What an HTTP status says about a send. `if_rejected` is the wait for a wrong secret."""
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    answer = f"the server answered {status} {printable(detail)[:200].rstrip('.') or phrase}".strip()
    if status == 429:
        return UnavailableError(f"{answer}, so Kibitz is waiting as asked", wait)
    if status >= 500 or status in (408, 409):
        return UnknownResultError(answer)
    if status in (400, 413, 422):
        return RefusedError(answer)
    remedy = ", then run `kibitz resume`" if if_rejected else ""
    kind = GoneError if status == 404 else UnavailableError
    return kind(f"{answer}. Check the channel's address and secret{remedy}", if_rejected)


class Hook:
    def __init__(self, secret: Secret, if_rejected: timedelta = timedelta()) -> None:
        self._secret, self._if_rejected = secret, if_rejected

    def url(self) -> "httpx.URL":
        import httpx

        try:
            url = httpx.URL(reveal(self._secret))
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise UnavailableError("its `url` is not a web address. Check the variable's value")
        return url

    def post(self, body: Payload, headers: Mapping[str, str] | None = None) -> bytes:
        return self.request("POST", self.url(), body, headers)

    def request(
        self,
        method: str,
        url: "httpx.URL",
        body: Payload | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> bytes:
        """No error quotes httpx or the answer, since either may repeat the address."""
        import httpx

        headers = {"Content-Type": "application/json", **(headers or {})} if body else {}
        token = _requesting.set(True)
        try:
            content = encode(body) if body else None
            with self._client.stream(method, url, content=content, headers=headers) as answer:
                if answer.is_success:
                    return _read_some(answer)
                wait = retry_after(answer.headers.get("Retry-After"))
                raise failure(answer.status_code, wait, self._if_rejected)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, UnicodeError):
            raise UnavailableError("the server could not be reached") from None
        except httpx.HTTPError as error:
            raise UnknownResultError(f"no answer came ({type(error).__name__})") from None
        finally:
            _requesting.reset(token)

    def close(self) -> None:
        if client := self.__dict__.pop("_client", None):
            client.close()

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        # A reused connection that the server has closed would look like a send of unknown result.
        return httpx.Client(
            timeout=base.TIMEOUT_SECONDS,
            limits=httpx.Limits(max_keepalive_connections=0),
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "identity"},
        )


def _read_some(answer: "httpx.Response") -> bytes:
    """The status has settled the send, so a slow, endless or broken body changes nothing."""
    import httpx

    body, deadline = b"", time.monotonic() + base.TIMEOUT_SECONDS
    try:
        for chunk in answer.iter_raw():
            body += chunk
            if len(body) > MAX_ANSWER_BYTES or time.monotonic() > deadline:
                break
    except httpx.HTTPError:
        pass
    return body
