"""Sending turns through a Rasa server's REST channel."""

import httpx

from bot.chat.conversation import Turn
from bot.chat.message import MAX_MESSAGE_CHARACTERS, SLOTS_WANTED, TOO_LONG
from bot.errors import BotError
from bot.feeds.links import shown

_WEBHOOK = "/webhooks/rest/webhook"
_SECONDS = 120  # the first article waits for the reader to load
SILENT = "Rasa gave no answer. If that keeps happening, check that the action server is running."


class RasaChat:
    def __init__(self, url: str) -> None:
        url = url if "://" in url else f"http://{url}"
        self._url = url.rstrip("/").removesuffix(_WEBHOOK) + _WEBHOOK
        self._client = httpx.Client(timeout=_SECONDS)

    def reply_to(self, sender: str, message: str) -> Turn:
        if len(message) > MAX_MESSAGE_CHARACTERS:
            return Turn.of([TOO_LONG], {})
        text = message.encode(errors="replace").decode()
        body = {"sender": sender, "message": text, "metadata": {SLOTS_WANTED: True}}
        try:
            answers = self._client.post(self._url, json=body).raise_for_status().json()
            texts = [answer["text"] for answer in answers if "text" in answer]
            slots = [answer["custom"] for answer in answers if "custom" in answer]
        except (httpx.HTTPStatusError, ValueError, TypeError):
            raise BotError(
                f"{shown(self._url)} is not a Rasa REST channel. Give the server's address, and "
                "check that its credentials.yml lists `rest:`."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise BotError(
                f"Rasa could not be reached at {shown(self._url)}: {error}. Is `rasa run` running?"
            ) from None
        return Turn.of(texts or [SILENT], slots[-1] if slots else {})

    def close(self) -> None:
        self._client.close()
