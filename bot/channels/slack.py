"""A Slack incoming webhook."""

import html
import time
from datetime import datetime

from agendas.channels import SlackSettings
from bot.channels.base import UNTIL_RESUMED, Outgoing, Payload, Receipt
from bot.channels.hook_channel import HookChannel
from bot.channels.spans import defused, split_spans

LIMIT = 4000
SECONDS_BETWEEN_MESSAGES = 1.0


class SlackChannel(HookChannel[SlackSettings]):
    wait_if_rejected = UNTIL_RESUMED  # a revoked webhook never comes back
    _next_send = 0.0

    def measure(self, post: Outgoing) -> tuple[int, int]:
        return len(self._text(post)), LIMIT

    def compose(self, post: Outgoing, now: datetime) -> Payload:
        return {"text": self._text(post), "mrkdwn": False, "unfurl_links": True}

    def send(self, payload: Payload) -> Receipt:
        time.sleep(max(0.0, self._next_send - time.monotonic()))
        try:
            self.hook.post(payload)
        finally:
            self._next_send = time.monotonic() + SECONDS_BETWEEN_MESSAGES
        return Receipt()

    def _text(self, post: Outgoing) -> str:
        text = "".join(map(defused, split_spans(post.text, post.own)))
        return html.escape(f"{text}\n{self.notice}", quote=False)
