"""Prices: a band such as `cheap` or `$$`, or amounts in any currency."""

import re
from functools import lru_cache
from statistics import mean
from typing import Literal

from generation.meaning import Slot

PriceBand = Literal["cheap", "moderate", "expensive"]

_SIGN = r"[$£€¥₹₩₽₺₪฿₫₱₦₴]"
_BANDS: dict[PriceBand, str] = {
    "cheap": rf"(very )?(cheap|low)|inexpensive|budget|affordable|low cost|{_SIGN}",
    "moderate": rf"moderate(ly)?|medium|mid(dle)?|average|reasonabl[ey]|{_SIGN}{{2}}",
    "expensive": rf"(very )?(expensive|high)|pric[e]?y|high end|upmarket|upscale|{_SIGN}{{3,5}}",
}
_CURRENCY = (
    rf"(?:[A-Z]{{0,2}}{_SIGN}|(?-i:[A-Z]{{3}}|R|RM|Rp|Ft)|kr\.?|zł|kč|rs\.?|chf|eur|usd|gbp"
    r"|pounds?|euros?|dollars?|yen|yuan|rupees?|pesos?|francs?|baht|kron(?:er|or)|rand|lira)"
)
_NUMBER = r"\d+(?:[.,]\d+)*"
_MONEY = rf"(?:{_CURRENCY} ?)?{_NUMBER}(?: ?{_CURRENCY})?"
_AMOUNT = re.compile(
    r"(?:(?P<under>less than|under|below|<)|(?P<over>more than|over|above|>)"
    r"|(?P<about>about|around|approx\.?|approximately|roughly|~)|(?P<limit>up to|from)|between)? ?"
    rf"(?P<money>(?P<low>{_MONEY})(?: ?(?:[-–—]|to|and) ?(?P<high>{_MONEY}))?)"
    r"(?P<plus> ?\+)?(?P<each> ?(?:pp|p\.p\.|per (?:person|head)|a head|each))?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def price_slot(price: str) -> Slot | None:
    """None where the price cannot be said, as with a number that has no currency."""
    price = re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", " ".join(price.split()))
    words = re.sub(r" ?\b(priced?|prices|range)\b", "", re.sub(r"[-_]", " ", price.lower()))
    for band, pattern in _BANDS.items():
        if re.fullmatch(pattern, words.strip().replace("midrange", "mid")):
            return Slot("price", band)
    amount = _AMOUNT.fullmatch(price)
    if not amount or not re.search(_CURRENCY, amount["money"], re.IGNORECASE):
        return None
    money = amount["low"]
    if amount["high"]:
        money += ("–" if "–" in price else "-") + amount["high"]
        shape, lead = "range", ""
    elif amount["under"] or amount["over"]:
        shape, lead = ("under", "less than ") if amount["under"] else ("over", "more than ")
    elif amount["plus"] or (amount["limit"] or "").lower() == "from":
        shape, lead, money = "amount", "", f"{money} or more"
    else:
        shape, lead = "amount", ""
        money = ("around " if amount["about"] else "up to " if amount["limit"] else "") + money
    if amount["each"]:
        return Slot("price", "amount", f"{lead}{money} per person")
    return Slot("price", shape, money)


def price_band(price: str) -> PriceBand | None:
    """Amounts are banded only in pounds, dollars and euros: 20 and 30 are the limits."""
    slot = price_slot(price)
    if slot is None:
        return None
    if not slot.filler:
        return next(band for band in _BANDS if band == slot.value)
    if not re.search(r"[£€]|(?<![A-Z])\$|(?i:gbp|usd|eur|pound|dollar)", slot.filler):
        return None
    numbers = re.findall(r"\d+(?:\.\d+)?", slot.filler.replace(",", ""))
    typical = mean(map(float, numbers))
    if slot.value == "over" or "more" in slot.filler:
        return "expensive" if typical >= 30 else None
    if slot.value == "under" or slot.filler.startswith(("up to", "less")):
        return "cheap" if typical <= 20 else None
    return "cheap" if typical < 20 else "moderate" if typical <= 30 else "expensive"
