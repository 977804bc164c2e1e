"""The stretches of time that the leaderboard covers. A match belongs to the night of its last play."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from referee.matches.household import Household
from referee.store import standings_queries
from referee.store.database import format_time

DAY_START_HOUR = 6
YEARS = range(1000, 9999)

Bounds = tuple[str, str]
"""A period's start and end, as stored times."""


@dataclass(frozen=True)
class Period:
    key: str
    """Its name in a URL."""
    label: str
    first_night: date = date(YEARS.start, 1, 1)
    end_night: date = date(YEARS.stop, 1, 1)
    """The first night that is not in it."""
    zone: tzinfo | None = None
    """None is the server's time zone."""

    def stored_bounds(self) -> Bounds:
        return night_start(self.first_night, self.zone), night_start(self.end_night, self.zone)


ALL_TIME = Period("all", "All time")


def night_of(moment: datetime, zone: tzinfo | None) -> date:
    """Play after midnight counts as the day before."""
    return (moment.astimezone(zone) - timedelta(hours=DAY_START_HOUR)).date()


def night_start(night: date, zone: tzinfo | None) -> str:
    """Returns when a night begins, as a stored time."""
    if not 1970 < night.year < 3000:  # Windows has no local time outside these years.
        zone = UTC
    return format_time(datetime.combine(night, time(DAY_START_HOUR), zone))


def find_period(key: str, now: datetime, zone: tzinfo | None) -> Period:
    """`key` is "tonight", "month", "year" or a year's number. Anything else is all time."""
    tonight = night_of(now, zone)
    if key == "tonight":
        return Period(key, "Tonight", tonight, tonight + timedelta(days=1), zone)
    if key == "month":
        return Period(key, "This month", *_month_around(tonight), zone)
    with suppress(ValueError):
        if (year := tonight.year if key == "year" else int(key)) in YEARS:
            return _year(year, zone)
    return replace(ALL_TIME, zone=zone)


def years_with_matches(household: Household, zone: tzinfo | None) -> list[Period]:
    return _parts_with_matches(household, replace(ALL_TIME, zone=zone), lambda night: _year(night.year, zone))


def months_with_matches(household: Household, period: Period) -> list[Period]:
    """Each is cut to fit the period, and has no name."""

    def month_of(night: date) -> Period:
        first, end = _month_around(night)
        return Period("", "", max(first, period.first_night), min(end, period.end_night), period.zone)

    return _parts_with_matches(household, period, month_of)


def _parts_with_matches(
    household: Household, period: Period, part_of: Callable[[date], Period]
) -> list[Period]:
    """Returns the parts newest first, with one index lookup for each."""
    database, parts = household.database, []
    start, end = period.stored_bounds()
    with database.locked() as db:
        while last := standings_queries.last_play_between(db, start, end, database.damaged_ids):
            end = last
            with suppress(ValueError):  # A damaged time.
                part = part_of(night_of(datetime.fromisoformat(last), period.zone))
                end = min(last, night_start(part.first_night, period.zone))
                parts.append(part)
    return parts


def _month_around(night: date) -> tuple[date, date]:
    first = night.replace(day=1)
    return first, (first + timedelta(days=31)).replace(day=1)


def _year(year: int, zone: tzinfo | None) -> Period:
    return Period(str(year), str(year), date(year, 1, 1), date(year + 1, 1, 1), zone)
