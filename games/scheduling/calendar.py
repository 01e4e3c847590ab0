"""A calendar file for an event or a game night."""

from datetime import UTC, timedelta

from games.models.scheduled import Scheduled


def calendar_file(
    scheduled: Scheduled, uid: str, minutes: int, link: str, is_cancelled: bool, repeats: bool = False
) -> bytes:
    """A calendar replaces its earlier copy of this entry, by the same UID and a higher SEQUENCE.

    One that repeats names its time zone, so that it keeps its hour when the clocks change.
    """
    import icalendar  # slow to import, and seldom needed

    start = scheduled.local_start if repeats else scheduled.local_start.astimezone(UTC)
    entry = icalendar.Event.new(
        uid=uid,
        sequence=scheduled.sequence,
        status=icalendar.STATUS.CANCELLED if is_cancelled else icalendar.STATUS.CONFIRMED,
        summary=f"Crazy 8 · {scheduled}",
        start=start,
        end=start + timedelta(minutes=minutes),
        url=link,
        description=link,
    )
    if repeats:
        entry.add("rrule", {"freq": "weekly"})
    calendar = icalendar.Calendar.new(prodid="-//Crazy 8//Events//EN", subcomponents=[entry])
    if repeats:
        calendar.add_missing_timezones(first_date=(start - timedelta(days=366)).date())
    return bytes(calendar.to_ical())
