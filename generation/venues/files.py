"""Venues from CSV, JSON, OpenStreetMap GeoJSON and files of E2E MRs."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from generation.errors import GenerationError
from generation.meaning import MR_COLUMNS, MRError, parse_mr
from generation.tables import Row, column_key, parse_table, read_text, within_limit
from generation.venues.facts import facts_of
from generation.venues.venue import Venue

MAX_VALUE_LENGTH = 300

# Each field's spellings as `column_key` gives them, the likeliest first.
_SPELLINGS = {
    "name": "name venue restaurant venuename restaurantname businessname placename nameen title",
    "kind": "kind eattype amenity type venuetype category placetype disusedamenity shop",
    "food": "food cuisine cuisines foods foodtype cuisinetype typeoffood",
    "area": "area neighbourhood neighborhood district addrsuburb suburb quarter region location",
    "price": "price pricerange prices priceband pricelevel cost budget",
    "rating": "rating customerrating ratings score stars starrating averagerating",
    "family": "familyfriendly kidfriendly kidsfriendly childfriendly childrenfriendly family kids",
    "near": "near nearby closeto nearto landmark",
    "address": "address streetaddress addrfull addressline1 address1",
    "street": "addrstreet street addressstreet",
    "number": "addrhousenumber housenumber",
    "phone": "phone telephone tel phonenumber contactphone",
    "postcode": "postcode addrpostcode postalcode zip zipcode addresspostcode",
    "url": "url website web link homepage contactwebsite",
    "closed": "closed isclosed permanentlyclosed disused",
    "open": "open isopen status businessstatus",
}
_COLUMNS = {field: spellings.split() for field, spellings in _SPELLINGS.items()}
_KNOWN = dict.fromkeys([*(key for keys in _COLUMNS.values() for key in keys), *MR_COLUMNS])
_BLANK = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unknown", "tbc"}
_YES = re.compile(r"y|yes|t|true|1(\.0)?|x|✓|✔")
_NO = re.compile(r"n|no|f|false|0(\.0)?")
_SHUT = re.compile(r"((permanently|temporarily) )?closed([ _](permanently|temporarily|down))?|shut")
_STARTS_WITH_MR = re.compile(r'\s*"?(\w+\(\w+\[|(\w[\w ]*\[[^][]*\], *)*name\[)', re.IGNORECASE)
_BARE_SCORE = re.compile(r"(?![0.,]+$)\d\d?([.,]\d+)?")  # 0 means that nobody has rated it
_KIND = re.compile(
    r"pub|bar|caf[eé]|bistro|takeaway|bakery|coffee shop|fast[ _]food", re.IGNORECASE
)
_NEEDS_HEADER = "A CSV file needs a header row with a `name` column."
_TRADING = re.compile(r"open|operational|active|trading")


class VenueError(GenerationError):
    """A record or a file that gives no venue."""


class VenueFile(NamedTuple):
    venues: list[Venue]
    warnings: list[str]
    """Skipped records, unused columns and values that cannot be said."""


def read_venues(path: Path, check_wording: bool = True) -> VenueFile:
    venues, warnings = [], []
    columns: set[str] = set()
    for row in _read_rows(path):
        try:
            venue, problems = _from_row(row)
        except (VenueError, MRError) as error:
            warnings.append(f"{path}, {row.place}: skipped. {error}")
            continue
        venues.append(venue)
        if check_wording:
            problems += facts_of(venue).unsaid
        warnings += [f"{path}, {row.place} ({venue.name}): {problem}." for problem in problems]
        columns.update(row.cells)
    if not venues:
        raise VenueError(" ".join([f"{path} holds no venues.", *warnings[:1], _NEEDS_HEADER]))
    # Without a header, a venue of the kind "restaurant" passes for one, and the kinds for names.
    if "restaurant" in columns and 2 * sum(bool(_KIND.fullmatch(v.name)) for v in venues) > len(
        venues
    ):
        raise VenueError(f"{path} has kinds of venue where names should be. {_NEEDS_HEADER}")
    unused = columns - _KNOWN.keys() - {"id"}
    # OpenStreetMap exports and E2E files have other columns, and nobody misspelt them.
    if unused and columns.isdisjoint(["amenity", *MR_COLUMNS]):
        warnings.append(f"{path}: columns not used: {', '.join(sorted(unused)[:20])}.")
    return VenueFile(_on_one_scale(venues), warnings)


def read_mrs(path: Path) -> list[str]:
    """The MRs of a file, whatever their domain."""
    mrs = []
    for row in _read_rows(path):
        mrs.append(row.first(MR_COLUMNS) or "")
        try:
            parse_mr(mrs[-1])
        except MRError as error:
            raise MRError(f"{path}, {row.place}: {error}") from error
    return mrs


def _read_rows(path: Path) -> Iterator[Row]:
    """A table's rows. A bare list of MRs, one a line, is a table with the column `mr`."""
    text = read_text(path)
    if not _STARTS_WITH_MR.match(text[:10_000]):
        return parse_table(text, _KNOWN, str(path))
    lines = (line.strip().strip('"') for line in text.splitlines())
    rows = (Row(f"line {n}", {"mr": line}) for n, line in enumerate(lines, 1) if line)
    return within_limit(rows, str(path))


def venue_from_mr(text: str) -> tuple[Venue, list[str]]:
    """The venue of an MR, and a message for each attribute that a venue has no place for."""
    cells: dict[str, str] = {}
    problems = []
    for attribute, value in parse_mr(text).pairs:
        key = column_key(attribute)
        if key not in _KNOWN or key in MR_COLUMNS:
            problems.append(f"{attribute}[{value}] cannot be said; a venue has no such attribute")
        elif cells.setdefault(key, value) != value:
            if key in _COLUMNS["food"] or key in _COLUMNS["kind"]:
                cells[key] += f";{value}"
            else:
                problems.append(f"{attribute}[{value}] cannot be said beside {cells[key]!r}")
    venue, more = _from_cells(cells)
    return venue, problems + more


def _from_row(row: Row) -> tuple[Venue, list[str]]:
    mr = row.first(MR_COLUMNS)
    return venue_from_mr(mr) if mr else _from_cells(row.cells)


def _from_cells(cells: dict[str, str]) -> tuple[Venue, list[str]]:
    values: dict[str, str] = {}
    for field, keys in _COLUMNS.items():
        for key in keys:
            if key in cells and not _is_blank(key, value := _tidy(cells[key])):
                values[field] = value
                break
    if "name" not in values:
        raise VenueError("It has no name.")
    for field, value in values.items():
        if len(value) > MAX_VALUE_LENGTH and field != "url":
            raise VenueError(f"Its {field} is longer than {MAX_VALUE_LENGTH} characters.")
    if re.fullmatch(r"((grand |sub)?totals?|average):?", values["name"], re.IGNORECASE):
        raise VenueError("It is a spreadsheet's summary row.")
    problems: list[str] = []

    def answer(field: str, yes: re.Pattern[str] = _YES, no: re.Pattern[str] = _NO) -> bool | None:
        if field not in values:
            return None
        value = values[field].lower()
        if _YES.fullmatch(value) or yes.fullmatch(value):
            return True
        if _NO.fullmatch(value) or no.fullmatch(value):
            return False
        problems.append(f"{field} is {values[field][:60]!r}, which cannot be used; give yes or no")
        return None

    street = f"{values.get('number', '')} {values['street']}" if "street" in values else ""
    foods = (food.strip() for food in re.split(r"[;,/|]", values.get("food", "")))
    venue = Venue(
        name=values["name"],
        kind=values.get("kind"),
        food=tuple(filter(None, foods)),
        area=values.get("area"),
        price=values.get("price"),
        rating=values.get("rating"),
        family_friendly=answer("family"),
        near=values.get("near"),
        address=values.get("address") or street.strip() or None,
        phone=values.get("phone"),
        postcode=values.get("postcode"),
        url=values.get("url"),
        closed=answer("closed", _SHUT, _TRADING) is True
        or answer("open", _TRADING, _SHUT) is False
        or ("disusedamenity" in cells and "amenity" not in cells)
        or cells.get("openinghours") in ("closed", "off"),
    )
    return venue, problems


def _is_blank(key: str, value: str) -> bool:
    if key in _COLUMNS["name"]:
        return not any(character.isalnum() for character in value)
    is_coordinates = key == "location" and not any(character.isalpha() for character in value)
    return is_coordinates or value.lower() in _BLANK


def _tidy(value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        value = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", value))
        value = re.sub(r"[\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]", "", value)
    return " ".join(value.split())


def _on_one_scale(venues: list[Venue]) -> list[Venue]:
    """A bare 4 is poor in a file where most venues have more than 5."""
    bare = [v.rating for v in venues if v.rating and _BARE_SCORE.fullmatch(v.rating)]
    if not bare or not 5 < median(float(rating.replace(",", ".")) for rating in bare) <= 10:
        return venues
    scaled = {rating: f"{rating}/10" for rating in bare}
    return [replace(v, rating=scaled[v.rating]) if v.rating in scaled else v for v in venues]
