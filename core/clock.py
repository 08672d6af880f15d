"""Time is whole milliseconds since the epoch, everywhere."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, tzinfo

Clock = Callable[[], int]
Zone = tzinfo | None  # None is the machine's own, as in the datetime module

SECOND = 1_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def moment(time: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=time)


def day_of(time: int, zone: Zone = UTC) -> date:
    return datetime.fromtimestamp(time // SECOND, zone).date()


def start_of(day: date) -> int:
    return (day - _EPOCH.date()).days * DAY
