"""When an agenda may post."""

import re
from datetime import time, timedelta
from typing import Annotated, Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, Field, WithJsonSchema

from agendas.values import Duration, Section, Text, parse_clock

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class QuietHours(NamedTuple):
    start: time
    end: time


class WeeklyTime(NamedTuple):
    weekdays: frozenset[int]  # Monday is 0
    at: time


def _parse_quiet_hours(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lower() in ("no", "none", "off", "false"):
        return None
    ends = re.split(r"[-–—]|\bto\b", value)
    if len(ends) != 2:
        raise ValueError(f"'{value}' is not a span of hours. Write it like 22:30-07:00")
    return QuietHours(*map(parse_clock, ends))


def _parse_weekly_time(value: Any) -> WeeklyTime:
    days, clock = re.split(r"(?=\d)|$", str(value).lower(), maxsplit=1)
    weekdays = set()
    for word in set(re.findall(r"\w+", days)) - {"at", "and", "every", "day", "daily"}:
        named = {n for n, day in enumerate(_DAYS) if len(word) > 2 and f"{day}s".startswith(word)}
        if not named or "-" in days:
            raise ValueError(f"'{days.strip()}' is not a list of days. Write it like tue fri 12:00")
        weekdays |= named
    return WeeklyTime(frozenset(weekdays or range(7)), parse_clock(clock))


def _find_timezone(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    names = {name.lower(): name for name in available_timezones()}
    if name := names.get(value.lower().replace(" ", "_")):
        return ZoneInfo(name)
    raise ValueError(f"'{value}' is not a time zone. Write it like Europe/London")


_AS_TEXT = WithJsonSchema({"type": "string"})


class Pace(Section):
    per_day: int = Field(8, ge=1, le=1000)
    """The most posts in any 24 hours."""
    gap: Duration = timedelta(minutes=30)
    """The least time between two posts."""
    quiet: Annotated[QuietHours | None, BeforeValidator(_parse_quiet_hours), _AS_TEXT] = None
    """Hours without posts, such as 22:30-07:00."""
    timezone: Annotated[ZoneInfo | None, BeforeValidator(_find_timezone), _AS_TEXT] = None
    """The zone of `quiet` and `picks`, such as Europe/London; the machine's by default."""
    expire: Duration = timedelta(days=2)
    """Older articles are too old to comment on, and older drafts too stale to post."""


class Where(Section):
    """Values as the venue file has them, in any letter case."""

    area: Text | None = None
    food: Text | None = None
    kind: Text | None = None
    near: Text | None = None
    price: Text | None = None
    family_friendly: bool | None = None


class Picks(Section):
    at: Annotated[WeeklyTime, BeforeValidator(_parse_weekly_time), _AS_TEXT]
    """When to draft a restaurant post, such as `fri 12:00`, or `12:00` for every day."""
    where: Where = Where()
    """Only venues with these values, such as {area: riverside}."""
