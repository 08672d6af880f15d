"""The days to look back, as an iCalendar file of all-day events."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from core.clock import moment
from core.debate import keys
from core.debate.debate import Debate
from core.debate.session_memory import Session, session_ids
from core.journal.paging import debates_in
from core.store import digest
from core.text.excerpt import excerpt
from core.unit_of_work import Work

_ALARM_AT = timedelta(hours=9)
_REFRESH_EVERY = timedelta(hours=6)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")  # which the format has no way to write


class Labels(NamedTuple):
    name: str = "Brain Fight look-backs"
    title: str = "Look back: {context}"
    private_title: str = "Look back on a decision"
    chose: str = "You chose"
    expected: str = "You expected"
    next_step: str = "Next step"


def look_backs(work: Work) -> Iterator[Debate]:
    """Of every session."""
    for session_id in session_ids(work):
        session = Session.named(work, session_id)
        records = work.records(session.stage.partition, keys.DEBATE, batch=250)
        yield from debates_in(session, (record for record in records if '"revisit_on"' in record.body))


def calendar_text(
    debates: Iterable[Debate], now: int, labels: Labels | None = None, link: Callable[[str], str] | None = None
) -> str:
    """One event for each entry that awaits its look-back. `link` gives the address of an entry's page from its id."""
    from icalendar import Alarm, Calendar, Event, vDuration

    labels, calendar = labels or Labels(), Calendar()
    calendar.add("prodid", "-//Brain Fight//Journal//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", labels.name)
    calendar.add("refresh-interval", vDuration(_REFRESH_EVERY), parameters={"VALUE": "DURATION"})
    for debate in debates:
        if debate.revisit_on is None or not debate.awaits_look_back:
            continue
        title, facts = _words(debate, labels)
        event, alarm = Event(), Alarm()
        # The same for the entry's whole life, so that a changed day moves the event.
        event.add("uid", f"{digest(debate.id)}@brain-fight")
        event.add("dtstamp", moment(now).replace(microsecond=0))
        event.add("dtstart", debate.revisit_on)
        event.add("dtend", min(debate.revisit_on, date.max - timedelta(days=1)) + timedelta(days=1))
        event.add("summary", _CONTROLS.sub("", title))
        event.add("class", "PRIVATE")
        event.add("transp", "TRANSPARENT")
        if link:
            event.add("url", link(debate.id))
            facts.append(link(debate.id))
        if facts:
            event.add("description", _CONTROLS.sub("", "\n".join(facts)))
        alarm.add("action", "DISPLAY")
        alarm.add("description", labels.private_title)
        alarm.add("trigger", _ALARM_AT)
        event.add_component(alarm)
        calendar.add_component(event)
    text: str = calendar.to_ical().decode()
    return text


def _words(debate: Debate, labels: Labels) -> tuple[str, list[str]]:
    """A calendar shows on a locked phone, so it says nothing of a painful matter."""
    if debate.is_painful:
        return labels.private_title, []
    expected = None
    if forecast := debate.forecast:
        expected = f"{forecast.expect} ({forecast.confidence}%)" if forecast.confidence else forecast.expect
    facts = {
        labels.chose: debate.decision.choice if debate.decision else None,
        labels.expected: expected,
        labels.next_step: debate.next_step,
    }
    title = labels.title.format(context=excerpt(debate.context, 100))
    return title, [f"{label}: {text}" for label, text in facts.items() if text]
