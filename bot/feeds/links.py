"""Links as they go into a post: absolute, and free of trackers and of the feed's secrets."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

MAX_LINK_LENGTH = 2000

_TRACKER = re.compile(
    r"(utm|mtm|pk|ns|hsa|itm|wt|mc)[_.].*|at_(medium|campaign|custom\d|format|link_\w+|ptr_\w+)"
    r"|(fb|g|d|ms|tt|tw|y)clid|[gw]braid|igshid|mkt_tok|_hs(enc|mi)|_g[al]|oly_\w+|vero_\w+"
    r"|cmp|cmpid|smid|mbid|ocid|ncid|icid|intcid|intcmp|xtor|ito|ftag|emc"
    r"|smtyp|ref_(src|url)|traffic_source|guccounter|__twitter_impression",
    re.IGNORECASE,
)
# These names also do real work, so they count as trackers only where they say "came by feed".
_FEED_REFERRAL = re.compile(
    r"(ref|referrer|src|source|from|via|mod|origin|campaign|cid|partner)=(.*rss.*|feed.*|atom)"
    r"|rss(=.*)?|tk\.rss.*",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r"token|key$|auth(?!or)|secret|pass|pwd?$|sig(nature)?$|session|private", re.IGNORECASE
)
_TOKEN = re.compile(r"(?=[\w-]{0,200}\d)(?:[\w]{16,}|[0-9a-fA-F-]{32,})")


class LinkCleaner:
    """Cleans the links of the document that came from `source`."""

    def __init__(self, source: str = "") -> None:
        parts = urlsplit(source)
        self._source = _without_login(source)
        secrets = [pair for pair in parts.query.split("&") if _is_secret(pair)]
        # A long value is the secret under any name. A short one, like key=1, only under its own.
        values = [value for pair in secrets if len(value := pair.partition("=")[2]) >= 8]
        self._secrets = {*secrets, *values}
        token = _TOKEN.search(parts.path)
        self._private = bool(token or self._secrets)
        path = parts.path[: token.start()].rpartition("/")[0] + "/" if token else parts.path
        self.base = urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], path, "", ""))

    def __call__(self, link: str, base: str = "") -> str:
        """The clean link, or "" for one that is not to a web page."""
        link = link.strip()
        if not link or len(link) > MAX_LINK_LENGTH:
            return ""
        try:
            if not link.startswith(("https://", "http://")):
                link = urljoin(urljoin(self.base, base), link)
            scheme, netloc, path, query, fragment = urlsplit(link)
        except ValueError:
            return ""
        netloc = netloc.rpartition("@")[2]
        if scheme not in ("http", "https") or not netloc:
            return ""
        if self._private and _without_login(link).partition("#")[0] == self._source:
            return ""
        link = urlunsplit((scheme, netloc, path, self._kept(query), self._kept(fragment)))
        link = link.replace(" ", "%20").replace("<", "%3C").replace(">", "%3E").replace('"', "%22")
        return link if link.isprintable() else ""

    def _kept(self, query: str) -> str:
        # Split by hand: parsing and encoding again would change the spelling of what stays.
        return "&".join(
            pair
            for pair in (part.removeprefix("amp;") for part in query.split("&") if part)
            if not ("=" in pair and _TRACKER.fullmatch(pair.partition("=")[0]))
            and not _FEED_REFERRAL.fullmatch(pair)
            and self._secrets.isdisjoint((pair, pair.partition("=")[2]))
        )


def link_key(link: str) -> str:
    """What stays the same when a site moves to HTTPS, or drops `www.` or a last slash."""
    return link.partition("://")[2].removeprefix("www.").replace("/?", "?").rstrip("/")


def shown(url: str) -> str:
    """A feed's address for messages and logs, without its login or tokens."""
    parts = urlsplit(_without_login(url))
    query = "&".join(
        (f"{pair.partition('=')[0]}=…" if "=" in pair else "…") if _is_secret(pair) else pair
        for pair in parts.query.split("&")
    )
    return urlunsplit((parts.scheme, parts.netloc, _TOKEN.sub("…", parts.path), query, ""))


def _without_login(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2]))


def _is_secret(pair: str) -> bool:
    name, _, value = pair.partition("=")
    return bool((value and _SECRET_NAME.search(name)) or _TOKEN.search(value or name))
