"""Every route but the connector and the health check."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.types import ASGIApp

from handler.services import Services
from handler.web.arena import routes as arena
from handler.web.journal import routes as journal
from handler.web.oauth import routes as oauth
from handler.web.pages import assets
from handler.web.pages.acting_once import FormsActOnce
from handler.web.pages.failures import show_failure
from handler.web.pages.security_headers import SafeHeaders
from handler.web.people import routes as people
from handler.web.signin import routes as signin


class Site(Starlette):
    def build_middleware_stack(self) -> ASGIApp:
        # Starlette's usual stack would answer a fault with its own 500 before the Guard could.
        pages = ExceptionMiddleware(self.router, {Exception: show_failure, HTTPException: show_failure})
        return SafeHeaders(FormsActOnce(pages, exempt={route.path for route in oauth.JSON_ROUTES}))


def build_site(services: Services) -> Site:
    site = Site(routes=[*assets.ROUTES, *signin.ROUTES, *people.ROUTES, *arena.ROUTES, *journal.ROUTES, *oauth.ROUTES])
    site.router.redirect_slashes = False
    site.state.services = services
    return site
