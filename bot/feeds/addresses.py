"""Which addresses a request may connect to."""

import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import chain, zip_longest

import httpx

Resolver = Callable[[str], Sequence[str]]

_NAT64 = ip_network("64:ff9b::/96")


def system_resolver(host: str) -> list[str]:
    """A host's addresses, IPv4 and IPv6 in turn, since either kind may be unreachable."""
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    by_family = [
        [str(address[0]) for family, *_, address in found if family == wanted]
        for wanted in dict.fromkeys(family for family, *_ in found)
    ]
    return [address for address in chain.from_iterable(zip_longest(*by_family)) if address]


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        translated = IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or translated or parsed
    site_local = isinstance(parsed, IPv6Address) and parsed.is_site_local
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved or site_local)


@dataclass(frozen=True)
class Reach:
    """Public addresses, and the private ones that the operator chose."""

    anywhere: bool = False
    own_host: str = ""  # the URL of a feed that is itself on a private address

    def allows(self, url: httpx.URL, addresses: Sequence[str]) -> bool:
        if self.anywhere or all(map(is_public, addresses)):
            return True
        if not self.own_host:
            return False
        own = httpx.URL(self.own_host)
        # Another port is another service: a feed bridge on localhost relays strangers' links.
        return url.host == own.host and url.port in (own.port, None)


PUBLIC = Reach()
# For what the operator typed. Once that has led to a public address, only public ones may follow.
TYPED = Reach(anywhere=True)
