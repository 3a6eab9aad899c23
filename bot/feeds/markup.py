"""From a publisher's bytes and markup to plain text."""

import html
import re
import unicodedata

from feedparser.encodings import convert_to_utf8
from lxml import etree

_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:[\s/][^<>]*)?>|<!--|<[a-zA-Z]+\s+[\w-]+=")
# "B&Bs;" and "T&Cs;" are prose.
_ENTITY = re.compile(r"&(?![A-Z]s;)(?:#\d{1,8}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\ufffd-\uffff]"
)
_NOT_PROSE = ("script", "style", "noscript", "template", "figcaption", "svg", "iframe", "button")
_BLOCKS = {
    *("p", "div", "br", "hr", "li", "dt", "dd", "tr", "td", "th", "pre", "blockquote"),
    *("section", "article", "figure", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # lxml reads no further
_BREAK = "\u2029"
_ESCAPING_DEPTH = 3  # publishers escape their markup twice, and now and then three times
# What is labelled Latin-1 is Windows-1252 on the web, which has its quotes among the controls.
_CONTROLS = re.compile("[\0\x80-\x9f]")
_WINDOWS = {0: ""} | {n: bytes([n]).decode("cp1252", "ignore") for n in range(0x80, 0xA0)}


def decode(body: bytes, charset: str | None = None) -> str:
    """UTF-8 is believed over any label, and over a few characters that a teaser cut in half."""
    text = body.decode("utf-8-sig", "replace")
    if (broken := text.count("\ufffd")) and (
        "\0" in text[:9] or len(text) - len(text.encode("ascii", "ignore")) < 2 * broken
    ):
        headers = {"content-type": f"application/xml; charset={charset}"} if charset else {}
        text = convert_to_utf8(headers, body, {}).decode(errors="replace").partition("?>")[2]
    return (text.translate(_WINDOWS) if _CONTROLS.search(text) else text).lstrip()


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
    root = etree.HTML("<body>" + _DOCUMENT_END.sub("", markup))
    etree.strip_elements(root, *_NOT_PROSE, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        if element.tag in _BLOCKS:
            pieces.append(_BREAK)
        pieces.append((element.text if event == "start" else element.tail) or "")
    return "".join(pieces)
