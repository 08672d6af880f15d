"""The pages for people, guests and watchers."""

from starlette.routing import BaseRoute, Route

from handler.web.people import guests_page, invitation_page, own_page, people_page, watch_page

ROUTES: list[BaseRoute] = [
    Route("/people", people_page.show),
    Route("/people/invitations", people_page.invite, methods=["POST"]),
    Route("/people/{person_id}/suspend", people_page.suspend, methods=["POST"]),
    Route("/people/{person_id}/restore", people_page.restore, methods=["POST"]),
    Route("/people/{person_id}/remove", people_page.remove, methods=["POST"]),
    Route("/join/{invitation}", invitation_page.join, methods=["GET", "POST"]),
    Route("/me", own_page.show),
    Route("/me/key", own_page.replace_key, methods=["POST"]),
    Route("/me/token", own_page.replace_token, methods=["POST"]),
    Route("/me/export.jsonl", own_page.export),
    Route("/me/leave", own_page.leave, methods=["POST"]),
    Route("/rooms/{room_id}/guests", guests_page.show),
    Route("/rooms/{room_id}/guests/seats", guests_page.give_seat, methods=["POST"]),
    Route("/rooms/{room_id}/guests/links", guests_page.make_link, methods=["POST"]),
    Route("/rooms/{room_id}/guests/{pass_id}/revoke", guests_page.revoke, methods=["POST"]),
    Route("/watch/{link}", watch_page.show),
    Route("/watch/{link}/updates", watch_page.updates),
]
