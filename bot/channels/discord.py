"""A Discord channel's webhook."""

import json
import re
from datetime import datetime

from agendas.channels import DiscordSettings
from bot.channels.base import UNTIL_RESUMED, Confirm, Outgoing, Payload, Receipt, RefusedError
from bot.channels.hook_channel import HookChannel
from bot.channels.hooks import GoneError
from bot.channels.spans import defused, split_spans

LIMIT = 2000
# Markup anywhere, the colon that opens an emoji, and what starts a heading or a list.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]]|:(?=\w+:)|(?:^|(?<=\n))[#-]")


class DiscordChannel(HookChannel[DiscordSettings]):
    wait_if_rejected = UNTIL_RESUMED  # Discord bans callers who keep trying a deleted webhook

    def measure(self, post: Outgoing) -> tuple[int, int]:
        return len(self._content(post).encode("utf-16-le")) // 2, LIMIT

    def compose(self, post: Outgoing, now: datetime) -> Payload:
        return {"content": self._content(post), "allowed_mentions": {"parse": []}}

    def send(self, payload: Payload) -> Receipt:
        # Without `wait`, Discord reports success for a message that it then drops.
        url = self.hook.url().copy_set_param("wait", "true")
        answer = self.hook.request("POST", url, payload)
        try:
            return Receipt(str(int(json.loads(answer)["id"])))
        except (ValueError, LookupError, TypeError):
            return Receipt()

    def delete(self, post_id: str) -> None:
        if not post_id:
            raise RefusedError("Discord did not say which message it is, so delete it there")
        url = self.hook.url()
        self.hook.request("GET", url)  # so that a 404 below is the message's, not the webhook's
        path = f"{url.path.rstrip('/')}/messages/{post_id}"
        try:
            self.hook.request("DELETE", url.copy_with(path=path))
        except GoneError:  # Discord says the same of a deleted message and of another webhook's
            raise RefusedError(
                "it is already gone, or another webhook sent it. Look, and delete it in Discord"
            ) from None

    def check(self, confirm: Confirm) -> str:
        self.hook.request("GET", self.hook.url())
        return "Discord knows the webhook"

    def _content(self, post: Outgoing) -> str:
        return f"{_escape(post.text, post.own)}\n-# {_escape(self.notice, frozenset())}"


def _escape(text: str, own: frozenset[str]) -> str:
    return "".join(
        defused(span)
        if span.live and span.kind == "link"
        else _MARKUP.sub(r"\\\g<0>", defused(span))
        for span in split_spans(text, own)
    )
