"""Many made-up feeds on loopback, each answered after a fixed delay."""

import asyncio
import multiprocessing
import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import formatdate
from functools import cache
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import Synchronized

HOSTS = 50  # ports, each of which counts as a host
LATENCY_SECONDS = 0.05
NEW_PER_EDITION = 2
_EPOCH = 1_780_000_000


@cache
def _words() -> list[str]:
    rng = random.Random(0)
    return ["".join(rng.choices("aeioubcdglmnprst", k=rng.randint(2, 9))) for _ in range(50_000)]


def _item(feed: int, number: int) -> str:
    start = hash((feed, number)) % (len(_words()) - 70)
    words = _words()[start : start + 70]
    return (
        f"<item><title>{' '.join(words[:8]).capitalize()}</title>"
        f"<link>https://news.example/{feed}/{'-'.join(words[:4])}?utm_source=rss</link>"
        f"<guid isPermaLink='false'>{feed}-{number}</guid>"
        f"<pubDate>{formatdate(_EPOCH + number * 600, usegmt=True)}</pubDate>"
        f"<description><![CDATA[<p>{' '.join(words[8:40])} &amp; <b>{words[40]}</b>.</p>"
        f"<p>{' '.join(words[41:])}.</p>]]></description></item>"
    )


def _serve(items: int, edition: "Synchronized[int]", ports: Connection) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clock = asyncio.get_running_loop().time
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                due, etag = clock() + LATENCY_SECONDS, f'"edition-{edition.value}"'
                status, body = "304 Not Modified", ""
                if etag.encode() not in request:
                    feed, first = int(request.split()[1][1:]), edition.value * NEW_PER_EDITION
                    listed = "".join(_item(feed, n) for n in reversed(range(first, first + items)))
                    channel = f"<channel><title>Feed {feed}</title>{listed}</channel>"
                    status, body = "200 OK", f"<rss version='2.0'>{channel}</rss>"
                await asyncio.sleep(due - clock())
                writer.write(
                    f"HTTP/1.1 {status}\r\nETag: {etag}\r\nContent-Length: {len(body)}\r\n"
                    f"Content-Type: application/rss+xml\r\n\r\n{body}".encode()
                )
        writer.close()

    async def listen() -> None:
        _words()
        servers = [await asyncio.start_server(answer, "127.0.0.1", 0) for _ in range(HOSTS)]
        ports.send([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.Event().wait()

    asyncio.run(listen())


@contextmanager
def serving(feeds: int, items: int) -> Iterator[tuple[list[str], "Synchronized[int]"]]:
    """The feeds' addresses, and their edition. Raising it by one publishes new items in each."""
    context = multiprocessing.get_context("spawn")
    edition = context.Value("i", 0)
    receiving, sending = context.Pipe(duplex=False)
    server = context.Process(target=_serve, args=(items, edition, sending), daemon=True)
    server.start()
    try:
        ports = receiving.recv()
        yield [f"http://127.0.0.1:{ports[n % HOSTS]}/{n}" for n in range(feeds)], edition
    finally:
        server.terminate()
        server.join()
