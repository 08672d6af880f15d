"""The authorization server. Its paths are at the root, where clients that skip discovery look for them."""

from starlette.routing import BaseRoute, Route

from handler.web.oauth import clients_page, consent, discovery, registration, token_routes
from handler.web.oauth.json_routes import json_route

# A client builds these from the URL as the user typed it.
_ENDINGS = ("", "/mcp", "/mcp/")

JSON_ROUTES = [
    *(json_route("GET", f"/.well-known/oauth-protected-resource{it}", discovery.protected_resource) for it in _ENDINGS),
    *(json_route("GET", f"/.well-known/oauth-authorization-server{it}", discovery.server) for it in _ENDINGS),
    json_route("POST", "/register", registration.register),
    json_route("POST", "/token", token_routes.token),
    json_route("POST", "/revoke", token_routes.revoke),
]

ROUTES: list[BaseRoute] = [
    *JSON_ROUTES,
    Route("/authorize", consent.authorize, methods=["GET", "POST"]),
    Route("/clients", clients_page.show),
    Route("/clients/{grant_id}/revoke", clients_page.revoke, methods=["POST"]),
]
