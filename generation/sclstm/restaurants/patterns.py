"""How the guard recognises a restaurant's facts."""

from generation.sclstm.guard import Guard

_FRIENDLY = r"(family|kid|child)[ -](friendly|oriented)"
_FAMILIES = r"(families|children|kids)"
_WORD = r"( [\w<:>]+)"
_RATING = r"(customer )?(ratings?|reviews)"


def _price(level: str) -> str:
    return (
        rf"({level})[ -]price[ds]?( range)?|prices?( range)?( is| are| tend to be)? ({level})"
        rf"|prices are on the ({level}) side"
    )


def _rating(level: str, adverb: str) -> str:
    return rf"({level}) {_RATING}|{_RATING} (is|are|have been) ({level})|{adverb}"


GUARD = Guard(
    mentions={
        "family:no": rf"(not|isn't) (a |considered )?{_FRIENDLY}|not suitable for {_FAMILIES}",
        "family:yes": (
            rf"{_FRIENDLY}|(welcomes|(suitable|good|caters) for) {_FAMILIES}"
            rf"|{_FAMILIES} are welcome"
        ),
        "food:fast": r"fast food",
        "area:riverside": r"riverside|(by|beside|along) the river",
        "area:centre": r"city centre|centre of (the city|town)",
        "price:cheap": rf"{_price('low|cheap|affordable')}|cheap|inexpensive|affordable",
        "price:moderate": _price("moderate|moderately|reasonable|mid-range"),
        "price:expensive": rf"{_price('high')}|expensive",
        "rating:low": _rating("low|poor", "poorly rated"),
        "rating:average": _rating("average", "rated?( it)? as average"),
        "rating:good": _rating("good", "well[ -]rated"),
        "rating:high": _rating("high|excellent|great", "highly rated"),
    },
    # Half a mention, or a negation that would turn one round.
    stray=(
        r"(?<![:<])\b((?<!why )not(?! far)|isn't|low|high|highly|average|moderate|moderately|poor"
        r"|poorly|good|great|excellent|friendly|oriented|family|families|children|kids|river|centre"
        r"|city|fast)\b"
    ),
    forbidden="|".join(
        [
            # A limit needs its direction, and nothing else takes one.
            r"(?<!less than )(?<!under )<price:under>|(?<!more than )(?<!over )<price:over>",
            r"\b(less than|under) (?!<price:under>)|\b(more than|over) (?!<price:over>)",
            # In "low prices and a high rating", a quick reader attaches "high" to the prices.
            rf"\bprices?( range)?{_WORD}{{0,3}} (low|high|average|poor) (customer )?(rat|review)",
            rf"\b(ratings?|rated?|reviews){_WORD}{{1,3}} (low|high)[ -]price",
            rf"\b(ratings?|rated?|reviews){_WORD}? prices{_WORD}? (low|high)",
            rf"\b(low|high|good|great)( and| but|[ -]price\w*){_WORD}? (rat|review)",
        ]
    ),
)
