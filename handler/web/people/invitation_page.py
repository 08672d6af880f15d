"""`/join/…`: where an invitation is accepted."""

from starlette.requests import Request
from starlette.responses import Response

from core.access import invitations
from handler.web.pages.rendering import services_of
from handler.web.people.shared_by_pages import render
from handler.web.signin.page_access import read_key_form
from handler.web.signin.routes import signed_in_as


async def join(request: Request) -> Response:
    services, secret = services_of(request).shared, request.path_params["invitation"]
    if request.method != "POST":
        return render(request, "invitation.html", invitee=await services.run(invitations.invitee, secret))
    await read_key_form(request)
    person, issued = await services.run(invitations.accept, secret)
    welcome = render(request, "secrets.html", name=person.name, key=issued.key, token=issued.token)
    return await signed_in_as(request, person, welcome)
