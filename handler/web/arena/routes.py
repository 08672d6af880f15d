"""The arena's pages. All are behind the moderator's sign-in."""

from starlette.routing import BaseRoute, Route

from handler.web.arena import controls, files, room_list, room_page, transcripts

ROUTES: list[BaseRoute] = [
    Route("/", room_list.index),
    Route("/rooms", room_list.create, methods=["POST"]),
    Route("/rooms/listing", room_list.listing),
    Route("/rooms/{room_id}", room_page.room_page),
    Route("/rooms/{room_id}/updates", room_page.updates),
    Route("/rooms/{room_id}/earlier", room_page.earlier),
    Route("/rooms/{room_id}/transcript.{suffix}", transcripts.transcript),
    Route("/rooms/{room_id}/report.{suffix}", transcripts.review_report),
    Route("/rooms/{room_id}/files/{position:int}", files.file_page),
    Route("/rooms/{room_id}/delete", controls.delete, methods=["POST"]),
    Route("/rooms/{room_id}/{control}", controls.control, methods=["POST"]),
]
