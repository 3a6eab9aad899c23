"""The hosts of a batch of downloads: their addresses, their connections and their limits."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from concurrent.futures import Executor
from contextlib import asynccontextmanager, suppress
from functools import cache
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

import httpx

from bot.feeds.addresses import Resolver
from bot.feeds.errors import FeedError

_ADDRESSES_TRIED = 3
_MOST_IDLE_HOSTS = 32  # that keep connections open; a process may have only so many


class Host:
    def __init__(self, url: httpx.URL, limit: int) -> None:
        self._name = url.raw_host.decode("ascii")
        self._secure = url.scheme == "https"
        self.slots = asyncio.Semaphore(limit)
        self.busy = 0
        self._transport: httpx.AsyncHTTPTransport | None = None
        self._lookup: asyncio.Future[list[str]] | None = None
        self._addresses: list[str] = []
        with suppress(ValueError):
            self._addresses = [str(ip_address(self._name))]
        proxies = getproxies()
        proxy = proxies.get(url.scheme) or proxies.get("all")
        self._proxy = proxy if proxy and not proxy_bypass(self._name) else None

    async def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport:
            await transport.aclose()

    async def addresses(self, resolver: Resolver, threads: Executor) -> list[str]:
        """Looked up once, so the addresses that were checked are the ones connected to."""
        if not self._addresses:
            self._lookup = self._lookup or asyncio.get_running_loop().run_in_executor(
                threads, lambda: _resolve(resolver, self._name)
            )
            self._addresses = await asyncio.shield(self._lookup)
        if not self._addresses:
            raise FeedError(f"the name {self._name} was not found")
        return self._addresses

    async def send(self, url: httpx.URL, headers: dict[str, str], silence: float) -> httpx.Response:
        if self._proxy and not self._proxy.startswith(("http://", "https://")):
            raise FeedError("the proxy set in the environment is not an http:// or https:// one")
        if self._transport is None:
            self._transport = httpx.AsyncHTTPTransport(
                verify=_certificates() if self._secure else _no_certificates(), proxy=self._proxy
            )
        transport = self._transport
        headers = {"Host": url.netloc.decode("ascii"), **headers}
        timeout = httpx.Timeout(silence, connect=silence / 2).as_dict()

        async def send_to(address: str) -> httpx.Response:
            request = httpx.Request(
                "GET",
                url if address == self._name else url.copy_with(host=address),
                headers=headers,
                extensions={"timeout": timeout, "sni_hostname": self._name},
            )
            return await transport.handle_async_request(request)

        *others, last = [self._name] if self._proxy else self._addresses[:_ADDRESSES_TRIED]
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await send_to(address)
            self._addresses = sorted(self._addresses, key=address.__eq__)  # try it last from now
        return await send_to(last)


class Hosts:
    def __init__(self, connections: int, per_host: int) -> None:
        self._connections = asyncio.Semaphore(connections)
        self._per_host = per_host
        self._by_origin: dict[tuple[str, str, int | None], Host] = {}
        self._idle: dict[Host, None] = {}  # longest idle first

    def of(self, url: httpx.URL) -> Host:
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise FeedError("only http and https addresses are fetched")
        origin = (url.scheme, url.host, url.port)
        if origin not in self._by_origin:
            self._by_origin[origin] = Host(url, self._per_host)
        return self._by_origin[origin]

    @asynccontextmanager
    async def turn(self, host: Host) -> AsyncIterator[None]:
        # The host's own limit comes first, so that a queue for one host blocks no other.
        async with host.slots, self._connections:
            host.busy += 1
            self._idle.pop(host, None)
            try:
                yield
            finally:
                host.busy -= 1
                if not host.busy:
                    self._idle[host] = None
                if len(self._idle) > _MOST_IDLE_HOSTS:
                    del self._idle[oldest := next(iter(self._idle))]
                    await oldest.close()

    async def close(self) -> None:
        for host in self._idle:
            await host.close()


def _resolve(resolver: Resolver, name: str) -> list[str]:
    try:
        return list(resolver(name))
    except (OSError, UnicodeError):
        return []


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@cache
def _no_certificates() -> ssl.SSLContext:
    """Trusts nobody, and saves loading the certificates where plain HTTP needs none."""
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
