"""The journal's addresses."""

from starlette.routing import BaseRoute, Route

from handler.web.journal import calendar_pages, debates, downloads, logging_page, sessions

ROUTES: list[BaseRoute] = [
    Route("/journal", sessions.index),
    Route("/journal/log", logging_page.show),
    Route("/journal/log/save", logging_page.save, methods=["POST"]),
    Route("/journal/sessions/{tag}", sessions.timeline),
    Route("/journal/sessions/{tag}/decisions.{extension}", downloads.decisions),
    Route("/journal/sessions/{tag}/delete", sessions.delete, methods=["POST"]),
    Route("/journal/debates/{id}", debates.show),
    Route("/journal/debates/{id}/outcome", debates.report, methods=["POST"]),
    Route("/journal/debates/{id}/plan", debates.plan, methods=["POST"]),
    Route("/journal/debates/{id}/keep", debates.keep, methods=["POST"]),
    Route("/journal/debates/{id}/settle", debates.settle, methods=["POST"]),
    Route("/journal/debates/{id}/winner", debates.correct, methods=["POST"]),
    Route("/journal/debates/{id}/note", debates.note, methods=["POST"]),
    Route("/journal/debates/{id}/forget", debates.forget, methods=["POST"]),
    Route("/journal/calendar", calendar_pages.show),
    Route("/journal/calendar/look-backs.ics", calendar_pages.file),
    Route("/journal/calendar/make", calendar_pages.make, methods=["POST"]),
    Route("/journal/calendar/revoke", calendar_pages.revoke, methods=["POST"]),
    Route("/calendar/{secret}.ics", calendar_pages.feed),
]
