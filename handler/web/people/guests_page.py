"""`/rooms/…/guests`: where a moderator gives a seat to a guest, or lets someone watch."""

from starlette.requests import Request
from starlette.responses import Response

from core.access import room_passes, spaces
from core.arena.next_instruction import join_line
from handler.web.pages.forms import read_form
from handler.web.pages.rendering import see_other, services_of
from handler.web.people.shared_by_pages import render
from handler.web.signin.page_access import moderator_only


@moderator_only
async def show(request: Request) -> Response:
    room, links = await services_of(request).run(room_passes.shared, request.path_params["room_id"])
    return render(request, "guests.html", room=room, links=links)


@moderator_only
async def give_seat(request: Request) -> Response:
    services, name = services_of(request), (await read_form(request)).get("name", "")
    room_id = request.path_params["room_id"]
    room, seat, token = await services.run(room_passes.give_seat, spaces.person_of(services.engine), room_id, name)
    return render(request, "seat.html", room=room, seat=seat, token=token, join_line=join_line(room, seat))


@moderator_only
async def make_link(request: Request) -> Response:
    services, room_id = services_of(request), request.path_params["room_id"]
    link = await services.run(room_passes.make_link, spaces.person_of(services.engine), room_id)
    return render(request, "link.html", room_id=room_id, link=link)


@moderator_only
async def revoke(request: Request) -> Response:
    room_id = request.path_params["room_id"]
    await services_of(request).run(room_passes.revoke, room_id, request.path_params["pass_id"])
    return see_other(f"/rooms/{room_id}/guests")
