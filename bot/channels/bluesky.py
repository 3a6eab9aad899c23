"""A Bluesky account."""

import math
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from agendas.channels import BlueskySettings
from bot.channels import bluesky_record as records
from bot.channels.base import Outgoing, Payload, Receipt, RefusedError
from bot.channels.bluesky_record import POST
from bot.channels.social import Mention, SocialChannel
from bot.channels.spans import count_graphemes

if TYPE_CHECKING:
    from bot.channels.bluesky_api import Account

MAX_GRAPHEMES, MAX_BYTES = 300, 3000
PROFILE = "app.bsky.actor.profile"
PAGE = 100
MAX_PAGES = 10
INDEXING_DELAY = timedelta(minutes=10)  # notifications can appear out of order


class BlueskyChannel(SocialChannel[BlueskySettings]):
    @property
    def address(self) -> str:
        return self.settings.handle

    def measure(self, post: Outgoing) -> tuple[int, int]:
        text, _ = records.rich_text(post)
        by_bytes = math.ceil(len(text.encode()) * MAX_GRAPHEMES / MAX_BYTES)
        return max(count_graphemes(text), by_bytes), MAX_GRAPHEMES

    def compose(self, post: Outgoing, now: datetime) -> Payload:
        key = records.record_key(post.key, now)
        return {"collection": POST, "rkey": key, "record": records.post_record(post, now)}

    def send(self, payload: Payload) -> Receipt:
        # Putting the same record under the same key again changes nothing.
        self._account.procedure("com.atproto.repo.putRecord", payload)
        return self._receipt(payload["rkey"])

    def find(self, payload: Payload, since: datetime, others: Collection[str]) -> Receipt | None:
        return (
            self._receipt(payload["rkey"]) if self._account.record(POST, payload["rkey"]) else None
        )

    def delete(self, post_id: str) -> None:
        if not post_id:
            raise RefusedError("the account shows no such post")
        self._account.procedure(
            "com.atproto.repo.deleteRecord", {"collection": POST, "rkey": post_id}
        )

    def account_name(self) -> str:
        return f"@{self.settings.handle}"

    def has_bot_flag(self) -> bool:
        stored = self._account.record(PROFILE, "self")
        return stored is not None and _says_bot(_self_labels(stored["value"]))

    def set_bot_flag(self) -> None:
        """The rest of the profile is kept, and an edit made meanwhile is not overwritten."""
        stored = self._account.record(PROFILE, "self")
        profile = stored["value"] if stored else {"$type": PROFILE}
        values = [*_self_labels(profile), {"val": "bot"}]
        labels = {"$type": "com.atproto.label.defs#selfLabels", "values": values}
        change = {"collection": PROFILE, "rkey": "self", "record": profile | {"labels": labels}}
        swap = {"swapRecord": stored["cid"]} if stored else {}
        self._account.procedure("com.atproto.repo.putRecord", change | swap)

    def mentions(self, cursor: str) -> tuple[list[Mention], str]:
        """The cursor is the newest time seen. The account's own read marker is left alone."""
        notes, page_cursor = [], None
        oldest = datetime.fromisoformat(cursor) - INDEXING_DELAY if cursor else None
        for _ in range(MAX_PAGES if cursor else 1):
            page = self._account.query(
                "app.bsky.notification.listNotifications",
                reasons=["mention", "reply"],
                limit=PAGE,
                cursor=page_cursor,
            )
            new = [note for note in page["notifications"] if not oldest or _time(note) >= oldest]
            notes += new
            if len(new) < len(page["notifications"]) or not (page_cursor := page.get("cursor")):
                break
        mentions = []
        for note in sorted(notes, key=_time):
            # A stranger's server can write any record, and one bad one must not hide the rest.
            with suppress(LookupError, TypeError, AttributeError):
                if note["reason"] in ("mention", "reply"):
                    mentions.append(self._mention(note))
        return mentions, max(map(_time, notes)).isoformat() if notes else cursor

    def thread_of(self, mention: Mention) -> str:
        return str(mention.target["root"]["uri"])

    def close(self) -> None:
        if account := self.__dict__.pop("_account", None):
            account.close()

    def _mention(self, note: Payload) -> Mention:
        author, record = note["author"], note["record"]
        parent = {"uri": note["uri"], "cid": note["cid"]}
        root = (record.get("reply") or {}).get("root") or parent
        return Mention(
            id=note["uri"],
            url=_web_address(author["did"], note["uri"].rpartition("/")[2]),
            person=author["did"],
            name=f"@{author['handle']}",
            text=records.text_with_links(record),
            created_at=_time(note),
            target={"root": {"uri": root["uri"], "cid": root["cid"]}, "parent": parent},
            tagged=records.tags_account(record, self._account.did),
            by_self=author["did"] == self._account.did,
            by_bot=_says_bot(author.get("labels") or []),
            bio=author.get("description") or "",
            has_attachment=bool(record.get("embed")),
        )

    def _receipt(self, key: str) -> Receipt:
        return Receipt(key, _web_address(self._account.did, key))

    @cached_property
    def _account(self) -> "Account":
        from bot.channels.bluesky_api import Account

        return Account(self.settings, self.dry_run)


def _self_labels(profile: Payload) -> list[Payload]:
    return list((profile.get("labels") or {}).get("values") or ())


def _says_bot(labels: list[Payload]) -> bool:
    return any(label.get("val") == "bot" and not label.get("neg") for label in labels)


def _time(note: Payload) -> datetime:
    return datetime.fromisoformat(note["indexedAt"])


def _web_address(did: str, key: str) -> str:
    return f"https://bsky.app/profile/{did}/post/{key}"
