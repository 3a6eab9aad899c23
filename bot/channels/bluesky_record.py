"""A post as a Bluesky record: text, facets in UTF-8 byte offsets, and a link card."""

import hashlib
import textwrap
from datetime import UTC, datetime

from bot.channels.base import Outgoing, Payload
from bot.channels.spans import printable, split_spans

POST = "app.bsky.feed.post"
FACET = "app.bsky.richtext.facet"
LONGEST_SHOWN_LINK = 100  # a longer one is shown by its start, and stays whole in its facet
SHORTENED_LINK = 40
LONGEST_TAG = 64
_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


def rich_text(post: Outgoing) -> tuple[str, list[Payload]]:
    """Only a facet makes anything live on Bluesky, so nothing needs escaping."""
    text, facets = "", []
    for span in split_spans(post.text, post.own):
        shown, feature = span.text, None
        if span.live and span.kind == "link":
            feature = {"$type": f"{FACET}#link", "uri": span.text}
            if len(shown) > LONGEST_SHOWN_LINK:
                shown = shown.partition("://")[2][:SHORTENED_LINK] + "…"
        elif span.live and span.kind == "tag" and len(span.text) <= LONGEST_TAG:
            feature = (
                None if span.text[1:].isdigit() else {"$type": f"{FACET}#tag", "tag": shown[1:]}
            )
        if feature:
            start = len(text.encode())
            index = {"byteStart": start, "byteEnd": start + len(shown.encode())}
            facets.append({"index": index, "features": [feature]})
        text += shown
    return text, facets


def post_record(post: Outgoing, now: datetime) -> Payload:
    text, facets = rich_text(post)
    created_at = now.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    record: Payload = {"$type": POST, "text": text, "langs": ["en"], "createdAt": created_at}
    if facets:
        record["facets"] = facets
    if post.reply_to:
        record["reply"] = post.reply_to
    elif any(facet["features"][0].get("uri") == post.url for facet in facets):
        card = {
            "uri": post.url,
            "title": _shortened(post.title, 200),
            "description": _shortened(post.story, 200),
        }
        record["embed"] = {"$type": "app.bsky.embed.external", "external": card}
    return record


def record_key(draft_key: str, now: datetime) -> str:
    """A TID: 53 bits of microseconds and 10 of clock id. The draft fills all below a second."""
    noise = int.from_bytes(hashlib.blake2b(draft_key.encode(), digest_size=8).digest())
    number = (int(now.timestamp()) * 10**6 << 10) + noise % (10**6 << 10)
    return "".join(_TID_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))


def text_with_links(record: Payload) -> str:
    """Apps shorten a link's text, and a facet can hide one under any words."""
    text, links = record.get("text", "").encode(errors="replace"), []
    for facet in record.get("facets") or ():
        for feature in facet["features"]:
            if feature.get("$type") == f"{FACET}#link":
                links.append(
                    (facet["index"]["byteStart"], facet["index"]["byteEnd"], feature["uri"])
                )
    for start, end, uri in sorted(links, reverse=True):
        text = text[:start] + uri.encode(errors="replace") + text[end:]
    return str(text.decode(errors="replace"))


def tags_account(record: Payload, did: str) -> bool:
    features = (feature for facet in record.get("facets") or () for feature in facet["features"])
    return any(f.get("$type") == f"{FACET}#mention" and f.get("did") == did for f in features)


def _shortened(text: str, width: int) -> str:
    return textwrap.shorten(printable(text[: width * 2]), width, placeholder="…")
