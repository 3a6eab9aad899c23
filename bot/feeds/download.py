"""Many polite, bounded HTTP requests at once, behind a synchronous face."""

import asyncio
import queue
import threading
import zlib
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from importlib.metadata import version

import httpx
from protego import Protego

from bot.feeds.addresses import PUBLIC, Reach, Resolver, is_public, system_resolver
from bot.feeds.errors import FeedError, StatusError
from bot.feeds.hosts import Host, Hosts

USER_AGENT = f"Kibitz/{version('kibitz')} (bot; reads news feeds for its operator)"
MAX_REDIRECTS = 8
_MAX_ROBOTS_BYTES = 1_000_000
_GATHERING_SECONDS = 0.1  # larger batches mean fewer transactions
_LARGE_BYTES = 2_000_000
_LARGE_AT_ONCE = 4
_MAX_BACKLOG_BYTES = 20_000_000  # downloaded, and not yet taken by the caller


@dataclass(frozen=True)
class Network:
    connections: int = 64
    per_host: int = 6
    silence_seconds: float = 10
    total_seconds: float = 30  # for one document with its redirects, less any wait for a turn
    resolver: Resolver = system_resolver


DEFAULT_NETWORK = Network()


@dataclass(frozen=True)
class Request:
    url: str
    max_bytes: int
    reach: Reach
    headers: Mapping[str, str] = field(default_factory=dict)
    obey_robots: bool = False


@dataclass(frozen=True)
class Download:
    url: str  # after redirects
    status: int
    headers: httpx.Headers
    body: bytes
    charset: str | None
    private: bool  # it came from an address that is not public
    moved: bool  # it was redirected, and only ever permanently


Result = Download | FeedError


def download(request: Request, network: Network = DEFAULT_NETWORK) -> Download:
    [[(_, result)]] = download_all([request], network)
    if isinstance(result, FeedError):
        raise result
    return result


def download_all(
    requests: Sequence[Request], network: Network
) -> Iterator[list[tuple[int, Result]]]:
    """Yield each request's index and result as they arrive, in batches of those that are ready.

    The event loop has a thread of its own, so the caller may take its time over a batch.
    """
    if not requests:
        return
    loop = asyncio.new_event_loop()
    session = _Session(network)
    task = loop.create_task(session.run(requests))
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(loop.run_until_complete, task)
        remaining = len(requests)
        try:
            while remaining:
                ready = [session.results.get()]
                session.finished.wait(_GATHERING_SECONDS)
                ready += [session.results.get() for _ in range(session.results.qsize())]
                if None in ready:
                    running.result()
                loop.call_soon_threadsafe(session.caught_up)
                remaining -= len(ready)
                yield list(filter(None, ready))
        finally:
            if remaining:
                loop.call_soon_threadsafe(task.cancel)
            running.exception()
            loop.close()


class _Session:
    def __init__(self, network: Network) -> None:
        self.results: queue.SimpleQueue[tuple[int, Result] | None] = queue.SimpleQueue()
        self.finished = threading.Event()
        self._network = network
        self._large = asyncio.Semaphore(_LARGE_AT_ONCE)
        self._hosts = Hosts(network.connections, network.per_host)
        self._robots: dict[tuple[Host, Reach], asyncio.Task[Protego | FeedError]] = {}
        self._lookups = ThreadPoolExecutor(network.connections)
        self._backlog = 0
        self._has_room = asyncio.Event()
        self._has_room.set()

    async def run(self, requests: Sequence[Request]) -> None:
        try:
            async with asyncio.TaskGroup() as self._tasks:
                for index, request in enumerate(requests):
                    self._tasks.create_task(self._report(index, request))
                    if index % 16 == 15:
                        await asyncio.sleep(0)  # let the first ones start
        except BaseException:
            self.results.put(None)
            raise
        finally:
            self.finished.set()
            self._lookups.shutdown(wait=False, cancel_futures=True)
            await self._hosts.close()

    def caught_up(self) -> None:
        self._backlog = 0
        self._has_room.set()

    async def _report(self, index: int, request: Request) -> None:
        result: Result
        try:
            result = await self._get(request)
            self._backlog += len(result.body)
        except FeedError as error:
            result = error
        if self._backlog > _MAX_BACKLOG_BYTES:
            self._has_room.clear()
        self.results.put((index, result))

    async def _get(self, request: Request) -> Download:
        try:
            return await self._follow(request)
        except TimeoutError:
            cause = f"the download took more than {self._network.total_seconds:g} seconds"
        except httpx.TimeoutException:
            cause = "the server did not answer in time"
        except (httpx.ConnectError, httpx.ProxyError) as error:
            cause = f"could not connect ({error})"
        except (httpx.TransportError, OSError):
            cause = "the server broke off the connection, or does not speak HTTP"
        except (httpx.InvalidURL, ValueError, OverflowError):
            cause = "the address is not a valid one"
        except zlib.error:
            cause = "the server sent broken compressed data"
        raise FeedError(cause)

    async def _follow(self, request: Request) -> Download:
        url, reach, permanent = httpx.URL(request.url), request.reach, True
        seconds_left = self._network.total_seconds
        clock = asyncio.get_running_loop().time
        for hop in range(MAX_REDIRECTS + 1):
            host = self._hosts.of(url)
            if request.obey_robots:
                await self._check_robots(host, url, reach)
            async with self._hosts.turn(host):
                await self._has_room.wait()
                deadline = clock() + seconds_left
                async with asyncio.timeout_at(deadline):
                    addresses = await host.addresses(self._network.resolver, self._lookups)
                    if not reach.allows(url, addresses):
                        raise FeedError(f"{url.host} is not a public address")
                    response, body = await self._exchange(host, url, request)
                seconds_left = deadline - clock()
            private = not any(map(is_public, addresses))
            status, headers = response.status_code, response.headers
            if response.is_success or status == httpx.codes.NOT_MODIFIED:
                moved = permanent and hop > 0
                charset = response.charset_encoding
                return Download(str(url), status, headers, body, charset, private, moved)
            if not response.has_redirect_location:
                message = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}"
                raise StatusError(message.strip(), status, headers.get("Retry-After", ""))
            url = follow(url, headers["Location"])
            permanent &= status in (301, 308)
            reach = reach if private else PUBLIC
        raise FeedError(f"it redirects more than {MAX_REDIRECTS} times")

    async def _exchange(
        self, host: Host, url: httpx.URL, request: Request
    ) -> tuple[httpx.Response, bytes]:
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", **request.headers}
        if url.userinfo:
            login = b64encode(f"{url.username}:{url.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        response = await host.send(url, headers, self._network.silence_seconds)
        try:
            # Reading the empty body of a 304 lets the connection be used again.
            wanted = response.is_success or response.status_code == httpx.codes.NOT_MODIFIED
            return response, await _read(
                response, request.max_bytes, self._large
            ) if wanted else b""
        finally:
            await response.aclose()

    async def _check_robots(self, host: Host, url: httpx.URL, reach: Reach) -> None:
        if (host, reach) not in self._robots:
            request = Request(str(url.join("/robots.txt")), _MAX_ROBOTS_BYTES, reach)
            self._robots[host, reach] = self._tasks.create_task(self._read_robots(request))
        rules = await self._robots[host, reach]
        if isinstance(rules, FeedError):
            raise FeedError(str(rules))
        if not rules.can_fetch(str(url), "Kibitz"):
            raise FeedError("the site's robots.txt asks bots not to fetch this page")

    async def _read_robots(self, request: Request) -> Protego | FeedError:
        """As RFC 9309 has it: no file allows everything, and an unreachable one nothing."""
        try:
            return Protego.parse((await self._get(request)).body.decode("utf-8-sig", "replace"))
        except StatusError as error:
            if error.status < 500 and error.status != httpx.codes.TOO_MANY_REQUESTS:
                return Protego.parse("")
            return FeedError(f"the site's robots.txt could not be read: {error}")
        except FeedError as error:
            return error


def follow(url: httpx.URL, location: str) -> httpx.URL:
    """Where a reference leads. A login stays with its host, and never goes down to plain HTTP."""
    target = url.join(location)
    if url.userinfo and target.netloc == url.netloc and target.scheme in (url.scheme, "https"):
        return target.copy_with(userinfo=url.userinfo)
    return target


async def _read(response: httpx.Response, max_bytes: int, large: asyncio.Semaphore) -> bytes:
    too_large = f"it is larger than the limit of {max_bytes / 10**6:g} MB"
    length = response.headers.get("Content-Length", "")
    if response.is_success and length.isdecimal() and int(length) > max_bytes:
        raise FeedError(too_large)
    # httpx would unpack each chunk whole, however far it expands.
    packed = response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32) if packed else None
    body = bytearray()
    async with AsyncExitStack() as held:
        room = min(_LARGE_BYTES, max_bytes)
        async for chunk in response.aiter_raw():
            while chunk:
                body += unpacker.decompress(chunk, room + 1 - len(body)) if unpacker else chunk
                chunk = unpacker.unconsumed_tail if unpacker else b""
                if max(len(body), response.num_bytes_downloaded) > max_bytes:
                    raise FeedError(too_large)
                if len(body) > room:
                    await held.enter_async_context(large)  # caps the memory of a whole sweep
                    room = max_bytes
    if unpacker and body and not unpacker.eof:
        raise FeedError("the server broke off its compressed data")
    return bytes(body)
