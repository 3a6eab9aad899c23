"""Who may use the page: which host names, which origins, and the login token."""

import hmac
import ipaddress
import time
from collections import deque
from collections.abc import Iterable
from datetime import timedelta

from itsdangerous import BadSignature, TimestampSigner
from sanic import Request
from sanic.exceptions import Forbidden, SanicException
from sanic.headers import parse_host

from bot.errors import BotError

TOKEN_VARIABLE = "KIBITZ_TOKEN"
MIN_TOKEN_LENGTH = 16
LOGIN_COOKIE = "kibitz_login"
LOGIN_LASTS = timedelta(days=30)
GUESSES_PER_MINUTE = 10

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HOW_TO_MAKE_ONE = "`python3 -c 'import secrets; print(secrets.token_urlsafe())'` makes one."


class Access:
    def __init__(self, host: str, names: Iterable[str] = (), token: str = "") -> None:
        """`host` is where the server listens, and `names` what else it is called."""
        self._names = {_bare_name(name) for name in (host, *names)}
        self._token = token.strip()
        self._signer = TimestampSigner(self._token, salt=LOGIN_COOKIE)
        self._wrong_guesses: deque[tuple[float, str]] = deque(maxlen=10_000)
        if self._token and len(self._token) < MIN_TOKEN_LENGTH:
            raise BotError(
                f"{TOKEN_VARIABLE} needs {MIN_TOKEN_LENGTH} characters or more. {_HOW_TO_MAKE_ONE}"
            )
        if not self._token and not all(map(_is_loopback, self._names)):
            raise BotError(
                "Other machines could reach the page, so it needs a login. "
                f"Set {TOKEN_VARIABLE} to a long secret. {_HOW_TO_MAKE_ONE}"
            )

    @property
    def needs_login(self) -> bool:
        return bool(self._token)

    def check_host(self, request: Request) -> None:
        """Another site can point its own name at this machine, but not a bare address."""
        name = parse_host(request.headers.get("host", ""))[0] or ""
        if not (_is_loopback(name) or name in self._names or (self._token and _address(name))):
            raise Forbidden(
                "Kibitz does not answer to this host name. If the name is yours, "
                "start `kibitz serve` with --allow-host NAME."
            )
        if not self._token and any(header in request.headers for header in _PROXY_HEADERS):
            raise Forbidden(f"This request came through a proxy, so Kibitz needs {TOKEN_VARIABLE}.")

    def check_origin(self, request: Request) -> None:
        """A browser says where a request comes from, and no page can make it lie."""
        if request.method in ("GET", "HEAD"):
            return
        if site := request.headers.get("sec-fetch-site"):
            ours = site == "same-origin"
        elif origin := request.headers.get("origin"):
            ours = origin.partition("://")[2] == request.headers.get("host")
        else:  # a program, if it sends what no form can
            ours = request.content_type.startswith("application/json")
        if not ours:
            raise Forbidden("That request did not come from this page, so nothing was changed.")

    def admits(self, request: Request) -> bool:
        if not self._token:
            return True
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.is_token(offered, request.ip)
        try:
            self._signer.unsign(request.cookies.get(LOGIN_COOKIE) or "", LOGIN_LASTS.days * 86_400)
        except (BadSignature, UnicodeError):
            return False
        return True

    def is_token(self, offered: str, client: str) -> bool:
        now = time.monotonic()
        lately = sum(who == client and now - when < 60 for when, who in self._wrong_guesses)
        if lately >= GUESSES_PER_MINUTE:
            raise SanicException("Too many wrong tokens. Try again in a minute.", 429, quiet=True)
        right = hmac.compare_digest(offered.strip().encode(errors="replace"), self._token.encode())
        if not right:
            self._wrong_guesses.append((now, client))
        return right

    def login_cookie(self) -> str:
        """Signed with the token, so that a new token signs everybody out."""
        return self._signer.sign("operator").decode()


def _bare_name(name: str) -> str:
    """People paste the whole address."""
    name = name.strip().lower().rpartition("://")[2].partition("/")[0]
    return parse_host(name)[0] or name


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
