"""The journal's addresses."""

from starlette.routing import BaseRoute, Route

from handler.web.journal import calendar_pages, downloads, entry_pages, logging_page, timeline_pages

ROUTES: list[BaseRoute] = [
    Route("/journal", timeline_pages.index),
    Route("/journal/log", logging_page.show),
    Route("/journal/log/save", logging_page.save, methods=["POST"]),
    Route("/journal/sessions/{tag}", timeline_pages.timeline),
    Route("/journal/sessions/{tag}/decisions.{extension}", downloads.decisions),
    Route("/journal/sessions/{tag}/delete", timeline_pages.delete, methods=["POST"]),
    Route("/journal/debates/{id}", entry_pages.show),
    Route("/journal/debates/{id}/outcome", entry_pages.report, methods=["POST"]),
    Route("/journal/debates/{id}/plan", entry_pages.plan, methods=["POST"]),
    Route("/journal/debates/{id}/keep", entry_pages.keep, methods=["POST"]),
    Route("/journal/debates/{id}/settle", entry_pages.settle, methods=["POST"]),
    Route("/journal/debates/{id}/winner", entry_pages.correct, methods=["POST"]),
    Route("/journal/debates/{id}/note", entry_pages.note, methods=["POST"]),
    Route("/journal/debates/{id}/forget", entry_pages.forget, methods=["POST"]),
    Route("/journal/calendar", calendar_pages.show),
    Route("/journal/calendar/look-backs.ics", calendar_pages.file),
    Route("/journal/calendar/make", calendar_pages.make, methods=["POST"]),
    Route("/journal/calendar/revoke", calendar_pages.revoke, methods=["POST"]),
    Route("/calendar/{secret}.ics", calendar_pages.feed),
]
