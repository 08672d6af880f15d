"""What the arena's pages share."""

from starlette.requests import Request

from handler.tools.argument_types import Number
from handler.web.pages.forms import Fields, read_form
from handler.web.pages.rendering import Area

AREA = Area("arena")


async def read_fields(request: Request) -> Fields:
    return Fields(await read_form(request), AREA.words(request))


def number_in(request: Request, name: str, default: int = 0) -> int:
    return int(Number().parse(name, request.query_params.get(name, default)))
