"""Whether a post may go out at a given time. Nothing here reads a clock or the store."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from agendas.timing import Pace

DAY = timedelta(days=1)
HOUR = timedelta(hours=1)
REPLIES_AN_HOUR = 20
IMMEDIATE_RETRIES = 3
LONGEST_BACKOFF_MINUTES = 60


def is_quiet(pace: Pace, now: datetime) -> bool:
    if pace.quiet is None:
        return False
    start, end = pace.quiet
    clock = now.astimezone(pace.timezone).time()
    return start <= clock < end if start <= end else clock >= start or clock < end


def has_room(pace: Pace, posted: Sequence[datetime], now: datetime) -> bool:
    """Unused room is not saved up, so there is no burst after downtime."""
    if pace.gap and posted and now - max(posted) < pace.gap:
        return False
    return sum(now - moment < DAY for moment in posted) < pace.per_day


def has_room_for_reply(replied: Sequence[datetime], now: datetime) -> bool:
    """Someone who asked should not wait for `gap`."""
    return sum(now - moment < HOUR for moment in replied) < REPLIES_AN_HOUR


def backoff(attempts: int) -> timedelta:
    if attempts <= IMMEDIATE_RETRIES:
        return timedelta()
    return timedelta(minutes=min(2 ** (attempts - IMMEDIATE_RETRIES), LONGEST_BACKOFF_MINUTES))
