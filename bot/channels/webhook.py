"""JSON to the operator's own receiver, signed as the Standard Webhooks specification says."""

import base64
import hmac
import time
from datetime import datetime

from agendas.channels import WebhookSettings
from bot.channels.base import Outgoing, Payload, Receipt, UnavailableError
from bot.channels.hook_channel import HookChannel
from bot.channels.hooks import encode, reveal
from bot.channels.spans import printable

LIMIT = 5000


class WebhookChannel(HookChannel[WebhookSettings]):
    @property
    def recoverable(self) -> bool:
        return self.settings.idempotent

    def measure(self, post: Outgoing) -> tuple[int, int]:
        return len(post.text), LIMIT

    def compose(self, post: Outgoing, now: datetime) -> Payload:
        return {
            "id": post.id,
            "key": post.key,
            "text": printable(post.text),
            "url": post.url,
            "title": printable(post.title),
            "bot": self.agenda.name,
            "automated": True,
        }

    def connect(self) -> None:
        super().connect()
        self._signing_key()

    def send(self, payload: Payload) -> Receipt:
        headers = {"Idempotency-Key": payload["key"]}
        if key := self._signing_key():
            headers |= signature_headers(key, payload["key"], int(time.time()), encode(payload))
        self.hook.post(payload, headers)
        return Receipt()

    def _signing_key(self) -> bytes:
        secret = reveal(self.settings.secret) if self.settings.secret else ""
        if not secret.startswith("whsec_"):
            return secret.encode()
        try:
            return base64.b64decode(secret.removeprefix("whsec_") + "==")
        except ValueError:
            raise UnavailableError("its `secret` starts with whsec_ but is not base64") from None


def signature_headers(key: bytes, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }
