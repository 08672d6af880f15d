"""`/clients`: the page that lists connected clients and revokes them."""

from starlette.requests import Request
from starlette.responses import Response

from core.access import grants, redirect_rules
from handler.web.address import identity_of
from handler.web.oauth.consent import AREA
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.page_access import moderator_only


@moderator_only
async def show(request: Request) -> Response:
    services = services_of(request)
    realm = identity_of(request, services.settings).for_person(services.person)
    return AREA.render(
        request,
        "clients.html",
        clients=await services.shared.run(grants.connected_clients, realm),
        destination=redirect_rules.destination,
        connector=realm.resource,
        is_on=services.settings.token_hash is not None,
    )


@moderator_only
async def revoke(request: Request) -> Response:
    services = services_of(request)
    person_id = services.person.id if services.person else ""
    while await services.shared.run(grants.disconnect, request.path_params["grant_id"], person_id):
        pass
    return see_other("/clients")
