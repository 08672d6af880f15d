"""An area is a folder of `handler/web` with its own `templates`, `strings` and `static`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse

from core.clock import moment
from handler.caller import caller_services
from handler.services import Services
from handler.web.pages.assets import WEB, asset_url
from handler.web.pages.form_rewriting import with_nonces
from handler.web.pages.translation import LANGUAGES, Words, language_of

if TYPE_CHECKING:
    from jinja2 import Environment


@dataclass(frozen=True)
class Area:
    name: str

    def words(self, request: Request) -> Words:
        return Words(self.name, language_of(request))

    def fragment(self, request: Request, template: str, /, **values: object) -> str:
        shared = {
            "t": self.words(request),
            "path": request.scope["path"],
            "is_signed_in": getattr(request.state, "is_signed_in", False),
            "is_owner": services_of(request).person is None,
        }
        return with_nonces(_templates(self.name).get_template(template).render(shared | values))

    def render(
        self,
        request: Request,
        template: str,
        /,
        *,
        status_code: int = 200,
        headers: Mapping[str, str] | None = None,
        **values: object,
    ) -> HTMLResponse:
        return HTMLResponse(self.fragment(request, template, **values), status_code, headers)


def services_of(request: Request) -> Services:
    """In the space of whoever has been admitted. What is kept for the whole server is reached by `.shared`."""
    return caller_services(request, request.app.state.services)


def see_other(location: str) -> RedirectResponse:
    return RedirectResponse(location, 303)


def wants_page(request: Request) -> bool:
    """Whether a browser is navigating, as opposed to a script asking."""
    return "text/html" in request.headers.get("accept", "")


def preload_areas() -> None:
    """Compiles every area's templates and reads its strings."""
    for area in (folder.parent.name for folder in WEB.glob("*/templates")):
        for name in _templates(area).list_templates():
            _templates(area).get_template(name)
        for language in LANGUAGES:
            Words(area, language)("cancel")


@cache
def _templates(area: str) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader([WEB / area / "templates", WEB / "pages" / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["asset"] = asset_url
    environment.filters |= {"moment": moment, "markdown": _markdown}
    return environment


def _markdown(text: str) -> str:
    from handler.web.pages.markdown import to_html

    return to_html(text)
