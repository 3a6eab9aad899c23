"""A Mastodon account."""

import html
import re
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from agendas.channels import MastodonSettings
from bot.channels.base import (
    Confirm,
    Outgoing,
    Payload,
    Receipt,
    RefusedError,
    UnavailableError,
    UnknownResultError,
)
from bot.channels.hooks import GoneError
from bot.channels.social import Mention, SocialChannel
from bot.channels.spans import Span, count_graphemes, defused, split_spans

if TYPE_CHECKING:
    from mastodon import Mastodon

LINK_LENGTH = 23
PAGE = 40
MAX_PAGES = 25
CLOCK_MARGIN = timedelta(hours=1)
# Mastodon takes for a link only an address with a domain name.
_HAS_DOMAIN = re.compile(
    r"https?://[^/?#]+\.(?!test\b|example\b|local\b)[a-z]{2,}(?:[:/?#]|$)", re.I
)


class MastodonChannel(SocialChannel[MastodonSettings]):
    @property
    def address(self) -> str:
        return f"{self.settings.server} {self.settings.token.root}"

    @property
    def settling_time(self) -> timedelta:
        return timedelta(minutes=1)  # a request that timed out may still be at work

    def measure(self, post: Outgoing) -> tuple[int, int]:
        counted = "".join(map(_as_counted, _spans(post)))
        return count_graphemes(counted), self.settings.max_characters

    def compose(self, post: Outgoing, now: datetime) -> Payload:
        payload = {
            "status": "".join(map(_as_written, _spans(post))),
            "visibility": self.settings.visibility,
            "language": "en",
            "idempotency_key": post.key,
        }
        if post.reply_to:
            # "private" would show it to the bot's followers, who never saw the question.
            open_to_all = {post.reply_to["visibility"], payload["visibility"]} <= {
                "public",
                "unlisted",
            }
            payload["visibility"] = "unlisted" if open_to_all else "direct"
            payload["in_reply_to_id"] = post.reply_to["id"]
        return payload

    def send(self, payload: Payload) -> Receipt:
        try:
            with self._api() as api:
                return _receipt(api.status_post(**payload))
        except GoneError:
            if "in_reply_to_id" in payload:
                raise RefusedError("the post that it answers has been deleted") from None
            raise

    def find(self, payload: Payload, since: datetime, others: Collection[str]) -> Receipt | None:
        """The idempotency key lasts only an hour, and not every server honours it."""
        wanted, before, seen = _gist(payload["status"]), None, set[str]()
        for _ in range(MAX_PAGES):
            with self._api() as api:
                page = api.account_statuses(self._account["id"], max_id=before, limit=PAGE)
                for status in page:
                    if (
                        str(status["id"]) not in others
                        and status["created_at"] >= since - CLOCK_MARGIN
                        and str(status.get("in_reply_to_id") or "")
                        == payload.get("in_reply_to_id", "")
                        and _gist(_plain(status["content"])) == wanted
                    ):
                        return _receipt(status)
                if (
                    not page
                    or str(page[-1]["id"]) in seen
                    or page[-1]["created_at"] < since - CLOCK_MARGIN
                ):
                    return None
                seen.add(before := str(page[-1]["id"]))
        raise UnknownResultError("the account has too many newer posts to look through")

    def delete(self, post_id: str) -> None:
        if not post_id:
            raise RefusedError("the account shows no such post")
        with suppress(GoneError), self._api() as api:
            api.status_delete(post_id)
        with suppress(GoneError), self._api() as api:  # some servers agree, and do nothing
            api.status(post_id)
            raise RefusedError("the server still shows the post, so delete it there")

    def account_name(self) -> str:
        return f"@{self._account['acct']}"

    def has_bot_flag(self) -> bool:
        return bool(self._account.get("bot"))

    def set_bot_flag(self) -> None:
        with self._api() as api:
            api.account_update_credentials(bot=True)
        del self._account

    def check(self, confirm: Confirm) -> str:
        ready, chosen = super().check(confirm), self.settings.max_characters
        limit = self._server_limit() or chosen
        if limit < chosen:
            raise UnavailableError(f"the server allows less. Set `max_characters: {limit}`")
        return ready if limit == chosen else f"{ready}; `max_characters` could be {limit}"

    def mentions(self, cursor: str) -> tuple[list[Mention], str]:
        """Pages forward with `min_id`, since `since_id` skips some when many have come."""
        found: dict[str, Any] = {}
        with self._api() as api:
            for _ in range(MAX_PAGES):
                page: Any = api.notifications(min_id=cursor or None, types=["mention"], limit=PAGE)
                if not (new := [note for note in page if str(note["id"]) not in found]):
                    break
                found |= {str(note["id"]): note for note in reversed(new)}
                cursor = str(page[0]["id"])
            statuses = [note.get("status") for note in found.values() if note["type"] == "mention"]
            return [self._mention(status) for status in statuses if status], cursor

    def thread_of(self, mention: Mention) -> str:
        with suppress(GoneError), self._api() as api:
            if ancestors := api.status_context(mention.id)["ancestors"]:
                return str(ancestors[0]["id"])
        return mention.id

    def close(self) -> None:
        if client := self.__dict__.pop("_client", None):
            client.session.close()

    def _server_limit(self) -> int | None:
        for ask in (self._client.instance_v2, self._client.instance_v1):  # not all servers have v2
            with suppress(GoneError), self._api():
                statuses = (ask().get("configuration") or {}).get("statuses") or {}
                return int(statuses.get("max_characters") or 0)
        return None

    def _mention(self, status: Any) -> Mention:
        author, me = status["account"], str(self._account["id"])
        fields = [f"{field['name']} {field['value']}" for field in author.get("fields") or ()]
        status_id, content = str(status["id"]), status["content"] or ""
        # Some servers leave the reader out of `mentions`, and give local names a domain.
        listed = any(str(named["id"]) == me for named in status.get("mentions") or ())
        acct = author["acct"].removesuffix(f"@{urlsplit(self.settings.server).netloc}")
        return Mention(
            id=status_id,
            url=status.get("url") or "",
            person=author.get("uri") or author["url"],
            name=f"@{acct}",
            text=_plain(content),
            created_at=status["created_at"],
            target={"id": status_id, "acct": acct, "visibility": status["visibility"]},
            tagged=listed or f'href="{self._account["url"]}"' in content,
            by_self=str(author["id"]) == me,
            by_bot=bool(author.get("bot") or author.get("group")),
            bio=_plain(" ".join((author.get("note") or "", *fields))),
            has_attachment=any(status.get(part) for part in ("card", "quote", "media_attachments")),
            content_warning=status.get("spoiler_text") or "",
        )

    def _api(self) -> AbstractContextManager["Mastodon"]:
        from bot.channels.mastodon_api import sorted_errors

        return sorted_errors(self._client)

    @cached_property
    def _client(self) -> "Mastodon":
        from bot.channels.mastodon_api import open_client

        return open_client(self.settings)

    @cached_property
    def _account(self) -> Payload:
        with self._api() as api:
            account = api.account_verify_credentials()
            return {"bot": account.get("bot")} | {
                key: account[key] for key in ("id", "acct", "url")
            }


def _spans(post: Outgoing) -> Iterator[Span]:
    if post.reply_to:
        yield Span("mention", f"@{post.reply_to['acct']}", live=True)
        yield Span("words", " ")
    yield from split_spans(post.text, post.own)


def _as_written(span: Span) -> str:
    """Some servers read a tag across an invisible break, so its sign becomes a musical sharp."""
    return defused(span) if span.live else re.sub(r"[#＃](?=\w)", "♯", defused(span))


def _as_counted(span: Span) -> str:
    if span.live and span.kind == "link":
        return "x" * (
            LINK_LENGTH if _HAS_DOMAIN.match(span.text) else max(LINK_LENGTH, len(defused(span)))
        )
    if span.live and span.kind == "mention":
        return "@" + span.text[1:].partition("@")[0]
    return _as_written(span)


def _plain(content: str) -> str:
    """The server has reduced it to a few well-formed tags, and escaped the rest once."""
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", content))).strip()


def _gist(text: str) -> str:
    """What survives the server's rendering, which drops the domain from a mention."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<!\S)(@\w[\w.-]*)@[\w.:-]+", r"\1", text)).casefold()


def _receipt(status: Any) -> Receipt:
    return Receipt(str(status["id"]), status.get("url") or "")
