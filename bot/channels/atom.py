"""An Atom file (RFC 4287), newest entry first."""

import os
import textwrap
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from agendas.channels import AtomSettings
from bot.channels.base import Channel, Confirm, Outgoing, Payload, Receipt, UnavailableError
from bot.channels.files import replace_file
from bot.channels.spans import printable
from bot.paths import data_folder

LIMIT = 5000
MAX_ENTRIES = 500
NAMESPACE = "http://www.w3.org/2005/Atom"
ATOM = f"{{{NAMESPACE}}}"
GENERATOR = "Kibitz"


class AtomChannel(Channel[AtomSettings]):
    @property
    def path(self) -> Path:
        return self.settings.path.resolve()

    @property
    def address(self) -> str:
        return str(self.path)

    @property
    def recoverable(self) -> bool:
        return True

    def measure(self, post: Outgoing) -> tuple[int, int]:
        return len(post.text), LIMIT

    def compose(self, post: Outgoing, now: datetime) -> Payload:
        words = post.text.removesuffix(post.url) or post.title
        fields = {
            "id": f"urn:uuid:{post.key}",
            "title": textwrap.shorten(words, 140, placeholder="…"),
            "updated": _timestamp(now),
            "content": f"{post.text}\n\n{self.notice}",
            "link": post.url if post.url.lower().startswith(("http://", "https://")) else "",
        }
        return {name: printable(value) for name, value in fields.items()}

    def connect(self) -> None:
        self._read()
        folder = next(parent for parent in self.path.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise UnavailableError(f"{folder} is not a folder that Kibitz may write in")

    def check(self, confirm: Confirm) -> str:
        self.connect()
        return f"writes to {self.path}"

    def send(self, payload: Payload) -> Receipt:
        entry = Element(f"{ATOM}entry")
        for name in ("id", "updated"):
            SubElement(entry, ATOM + name).text = payload[name]
        for name in ("title", "content"):
            SubElement(entry, ATOM + name, type="text").text = payload[name]
        if payload["link"]:
            SubElement(entry, f"{ATOM}link", href=payload["link"])
        with self._changing(payload["updated"]) as entries:
            entries.insert(0, entry)
        return Receipt(payload["id"])

    def find(self, payload: Payload, since: datetime, others: Collection[str]) -> Receipt | None:
        return Receipt(payload["id"]) if payload["id"] in map(_id_of, self._read()) else None

    def delete(self, post_id: str) -> None:
        with self._changing(_timestamp(datetime.now(UTC))) as entries:
            entries[:] = [entry for entry in entries if _id_of(entry) != post_id]

    def _read(self) -> list[Element]:
        try:
            content = self.path.read_bytes()
            feed = ElementTree.fromstring(content) if content.strip() else Element("empty")
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UnavailableError(f"{self.path} cannot be read: {error.strerror}") from None
        except ElementTree.ParseError:
            feed = Element("other")
        if feed.tag != "empty" and feed.findtext(f"{ATOM}generator") != GENERATOR:
            raise UnavailableError(
                f"{self.path} is not a feed that Kibitz wrote. Move it, or choose another `path`"
            )
        return feed.findall(f"{ATOM}entry")

    @contextmanager
    def _changing(self, updated: str) -> Iterator[list[Element]]:
        from filelock import FileLock

        try:
            with FileLock(data_folder() / "locks" / "atom"):  # agendas may share a file
                entries = self._read()
                yield entries
                self.path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(self.path, self._feed(entries[:MAX_ENTRIES], updated), 0o666)
        except OSError as error:
            raise UnavailableError(f"{self.path} cannot be written: {error.strerror}") from None

    def _feed(self, entries: list[Element], updated: str) -> bytes:
        name, operator = self.agenda.name, self.agenda.operator
        feed = Element(f"{ATOM}feed")
        for tag, text in {
            "id": uuid5(NAMESPACE_URL, f"kibitz:{self.agenda.key}").urn,
            "title": name,
            "subtitle": "Automated posts by a bot" + (f", run by {operator}." if operator else "."),
            "updated": updated,
            "generator": GENERATOR,
        }.items():
            SubElement(feed, ATOM + tag).text = printable(text)
        SubElement(SubElement(feed, f"{ATOM}author"), f"{ATOM}name").text = printable(
            f"{name} (bot)"
        )
        feed.extend(entries)
        ElementTree.indent(feed)
        ElementTree.register_namespace("", NAMESPACE)
        document: bytes = ElementTree.tostring(feed, encoding="utf-8", xml_declaration=True)
        return document


def _id_of(entry: Element) -> str | None:
    return entry.findtext(f"{ATOM}id")


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
