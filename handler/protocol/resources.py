"""Serves the resources. Reading never writes."""

from urllib.parse import unquote

import mcp_types as types
from mcp import MCPError
from pydantic_core import to_json

from core import limits
from core.debate.direction_text import direction_text
from core.debate.enums import DEFAULT_SESSION, Domain, Side
from core.debate.session_standings import standings
from core.refusal import Refusal
from core.text.language import Language
from handler.caller import caller_services, is_guest
from handler.protocol.card import CARD_TYPE, CARD_URI, card_html
from handler.services import Services
from handler.settings import Group
from handler.tools import debate_views
from handler.tools.argument_types import Text

JSON = "application/json"
STATE = "relationship://state"
_PROFILES = {f"{side}://profile": side for side in Side}
_LISTED = (
    ("angel://profile", "angel-profile", "Who the Angel is, and how it speaks.", JSON),
    ("devil://profile", "devil-profile", "Who the Devil is, and how it speaks.", JSON),
    (STATE, "relationship-state", "The scores, latest debates and track record of the default session.", JSON),
    (CARD_URI, "debate-card", "The card shown beside a debate in clients that support MCP Apps.", CARD_TYPE),
)


class Resources:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._is_on = Group.DEBATE in services.settings.tools

    async def list_resources(self, context: object, params: object) -> types.ListResourcesResult:
        listed = [
            types.Resource(uri=uri, name=name, description=about, mime_type=kind) for uri, name, about, kind in _LISTED
        ]
        return types.ListResourcesResult(resources=listed if self._is_on_for(context) else [])

    async def list_templates(self, context: object, params: object) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=STATE + "/{sessionId}",
            name="relationship-state-by-session",
            description="The scores, latest debates and track record of a named session.",
            mime_type=JSON,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template] if self._is_on_for(context) else [])

    async def read_resource(self, context: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        uri, services = params.uri, caller_services(getattr(context, "request", None), self._services)
        try:
            text = await self._text(services, uri) if self._is_on_for(context) else None
        except Refusal as refusal:
            is_storage = refusal.code.startswith("storage")
            raise MCPError(types.INTERNAL_ERROR if is_storage else types.INVALID_PARAMS, refusal.message) from None
        if text is None:
            raise MCPError(types.INVALID_PARAMS, "There is no such resource; resources/list names them.", {"uri": uri})
        # The card draws its own border.
        kind, meta = (CARD_TYPE, {"ui": {"prefersBorder": False}}) if uri == CARD_URI else (JSON, None)
        contents = types.TextResourceContents(uri=uri, mime_type=kind, text=text, _meta=meta)
        return types.ReadResourceResult(contents=[contents])

    def _is_on_for(self, context: object) -> bool:
        return self._is_on and not is_guest(context)

    async def _text(self, services: Services, uri: str) -> str | None:
        if uri == CARD_URI:
            return card_html()
        if uri in _PROFILES:
            character = direction_text(Language.EN).character(_PROFILES[uri])
            return to_json(
                {"name": character.name, "standsFor": character.stands_for, "voice": character.voice}
            ).decode()
        if uri == STATE or uri.startswith(STATE + "/"):
            session_id = Text(limits.NAME).parse("sessionId", unquote(uri[len(STATE) + 1 :]) or DEFAULT_SESSION)
            view = debate_views.standing(
                await services.run(standings, session_id), Domain.GENERAL, services.engine.zone
            )
            return to_json({"sessionId": session_id, **view}).decode()
        return None
