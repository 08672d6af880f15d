"""The Starlette app, the same on a laptop and on Lambda."""

from functools import cache

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from handler import __version__
from handler.services import Services
from handler.web.mcp_endpoint import Connector
from handler.web.request_guard import Guard


def build_app(services: Services) -> Guard:
    async def health(request: Request) -> JSONResponse:
        return JSONResponse({"ok": True, "auth": services.settings.token_hash is not None, "version": __version__})

    @cache
    def site() -> ASGIApp:
        # Templates, Markdown and OAuth load with the first request that needs them, not with every cold start.
        from handler.web.page_routes import build_site

        return build_site(services)

    async def everything_else(scope: Scope, receive: Receive, send: Send) -> None:
        await site()(scope, receive, send)

    connector = Connector(services)
    # The connector takes no cookie, so a page on another origin gains nothing that it lacks a token for.
    shared = CORSMiddleware(
        connector,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["WWW-Authenticate"],
    )
    routes = [Route("/mcp", shared), Route("/mcp/", shared), Route("/health", health)]
    router = Router(routes, redirect_slashes=False, default=everything_else, lifespan=connector.lifespan)
    return Guard(router, services.settings)
