"""Mastodon.py, with its errors sorted by what they say about a send."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import requests
from mastodon import Mastodon, MastodonError, MastodonNetworkError, MastodonRatelimitError

from agendas.channels import MastodonSettings
from bot.channels import base
from bot.channels.base import UnknownResultError
from bot.channels.hooks import USER_AGENT, failure, reveal

RATE_WINDOW_SECONDS = 300


class _FreshConnections(requests.Session):
    """A reused connection that the server has closed would look like a send of unknown result."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        self.close()
        return super().send(request, **options)


def open_client(settings: MastodonSettings) -> Mastodon:
    return Mastodon(
        access_token=reveal(settings.token),
        api_base_url=settings.server,
        ratelimit_method="throw",
        request_timeout=base.TIMEOUT_SECONDS,
        session=_FreshConnections(),
        user_agent=USER_AGENT,
    )


@contextmanager
def sorted_errors(client: Mastodon) -> Iterator[Mastodon]:
    """The library's own messages can quote a header, so none is passed on."""
    try:
        yield client
    except MastodonRatelimitError:
        reset = client.ratelimit_reset
        seconds = min(reset - time.time(), 3 * 3600) if reset else RATE_WINDOW_SECONDS
        raise failure(429, timedelta(seconds=max(seconds, 1))) from None
    except MastodonNetworkError:
        raise UnknownResultError(f"no answer came from {client.api_base_url}") from None
    except (MastodonError, LookupError, AttributeError, TypeError, ValueError) as error:
        if len(error.args) == 4 and isinstance(status := error.args[1], int):
            detail = str(error.args[3] or "").replace(str(client.access_token), "…")
            raise failure(status, detail=detail) from None
        raise UnknownResultError(
            f"{client.api_base_url} does not answer as Mastodon does"
        ) from None
