"""From a web page to its article."""

import re
import warnings

from agendas.content import Article
from bot.feeds.confinement import confined
from bot.feeds.errors import FeedError
from bot.feeds.links import LinkCleaner
from bot.feeds.markup import decode, plain_line, plain_text
from bot.feeds.parsing import MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from bot.feeds.words import content_words

MAX_PAGE_BYTES = 5_000_000
MAX_PAGE_TAGS = 60_000
_STUB_WORDS = 200

# Importing trafilatura makes urllib3 warn of a proxy feature that nothing here uses.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_WALL = re.compile(
    r"(subscribe|sign (in|up)|log ?in|register)\b[^.]{0,40}\bto (continue|keep|read|access|unlock)"
    r"|to (continue|keep) reading|already (a subscriber|a member|have an account|subscribed)"
    r"|(subscribers?|members?)[- ]only (article|content|story)"
    r"|(only|exclusively) (for|to) subscribers"
    r"|(is|are) (reserved )?for (our )?(paying |paid )?subscribers|free articles?\b"
    r"|enable (javascript|cookies)|(disable|turn off) your ad ?blocker|we use cookies"
    r"|(verify|confirm) (that )?you are (a )?human|not available in your (country|region)",
    re.IGNORECASE,
)


def extract_page(body: bytes, url: str = "", charset: str | None = None) -> Article:
    """The page's headline and text, without its menus, comments and adverts."""
    if len(body) > MAX_PAGE_BYTES:
        raise FeedError(f"the page is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB")
    if body.count(b"<") - body.count(b"</") > MAX_PAGE_TAGS:
        raise FeedError(f"the page has more than the limit of {MAX_PAGE_TAGS:,} tags")
    return confined(_extract, body, url, charset)


def _extract(body: bytes, url: str, charset: str | None) -> Article:
    import trafilatura  # only the child process pays for this

    binary = body.startswith(b"%PDF") or (b"\0" in body[:1000] and b"<\0" not in body[:9])
    tree = None if binary else trafilatura.load_html(decode(body, charset))
    if tree is None:
        raise FeedError("this is not a web page")
    title = plain_line(trafilatura.metadata.extract_title(tree) or "")[:MAX_TITLE_LENGTH]
    found = trafilatura.extract(tree, include_comments=False) or ""
    text = plain_text(found.replace("\n", "\n\n")).removeprefix(f"{title}\n\n")
    if not text:
        raise FeedError("no article was found on the page")
    return Article(title, text[:MAX_TEXT_LENGTH], LinkCleaner()(url))


def is_stub(page: Article) -> bool:
    """Whether this is a paywall, a cookie wall or a bot check in place of the article."""
    return page.text.count(" ") < _STUB_WORDS and bool(_WALL.search(page.text))


def continues(teaser: Article, page: Article) -> bool:
    """Whether the page is the teaser's own story, and says more of it."""
    if len(page.text) <= len(teaser.text) or is_stub(page):
        return False
    found = content_words(f"{page.title} {page.text}")
    parts = [words for text in (teaser.title, teaser.text) if (words := content_words(text))]
    return not parts or any(len(words & found) >= len(words) / 2 for words in parts)
