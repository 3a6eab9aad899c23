"""From what feeds put in titles and summaries to plain text."""

import html
import re
import unicodedata

from lxml import etree

_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:[\s/][^<>]*)?>|<!--|<[a-zA-Z]+\s+[\w-]+=")
_ENTITY = re.compile(r"&(?:#\d{1,8}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff]"
)
_NOT_PROSE = ("script", "style", "noscript", "template", "figcaption", "svg", "iframe", "button")
_BLOCKS = (
    *("p", "div", "br", "hr", "li", "dt", "dd", "tr", "td", "th", "pre", "blockquote"),
    *("section", "article", "figure", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"),
)
_BREAK = "\u2029"
_ESCAPING_DEPTH = 3  # publishers escape their markup twice, and now and then three times


def plain_text(markup: str) -> str:
    """The words, with a blank line between paragraphs."""
    text = _INVISIBLE.sub("", markup)
    for _ in range(_ESCAPING_DEPTH):
        text = text.replace("<![CDATA[", "").replace("]]>", "")
        if "<" in text and _TAG.search(text):
            text = _strip_tags(text)
        elif "&" in text and _ENTITY.search(text):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        else:
            break
    else:
        text = _ENTITY.sub("", _TAG.sub("", text))
    if text != markup:
        text = _INVISIBLE.sub("", text)
    paragraphs = (" ".join(part.split()) for part in text.replace("\n\n", _BREAK).split(_BREAK))
    return unicodedata.normalize("NFC", "\n\n".join(filter(None, paragraphs)))


def plain_line(markup: str) -> str:
    return plain_text(markup).replace("\n\n", " ")


def _strip_tags(markup: str) -> str:
    root = etree.HTML(f"<body>{_INVISIBLE.sub('', markup)}")
    etree.strip_elements(root, *_NOT_PROSE, with_tail=False)
    blocks = set(_BLOCKS)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        if element.tag in blocks:
            pieces.append(_BREAK)
        pieces.append((element.text if event == "start" else element.tail) or "")
    return "".join(pieces)
