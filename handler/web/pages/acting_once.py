"""Makes every form act once. It lies beneath all pages, and rendering gives every form its nonce."""

import json
from collections.abc import Collection
from contextlib import suppress

import anyio
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from core.access import form_receipts
from core.base_model import Model
from core.refusal import Refusal
from handler.web.pages.failures import show_failure
from handler.web.pages.form_rewriting import NONCE
from handler.web.pages.forms import boundary_of, read_form
from handler.web.pages.rendering import services_of
from handler.web.pages.response_buffering import BufferedResponse, buffered, replay
from handler.web.signin.page_access import cookie_of


class _Answer(Model):
    response: BufferedResponse
    cookie: str | None  # of the sign-in that the form needed, if it needed one


class FormsActOnce:
    """`exempt` are the paths that programs post to."""

    def __init__(self, app: ASGIApp, exempt: Collection[str]) -> None:
        self._app = app
        self._exempt = exempt

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"] in self._exempt:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            answer = await self._answer(request)
        except Refusal as refusal:
            return await (await show_failure(request, refusal))(scope, receive, send)
        return await answer(scope, replay(await request.body()), send)

    async def _answer(self, request: Request) -> ASGIApp:
        services, fields = services_of(request), await read_form(request)
        if NONCE not in fields:
            return self._app
        # With every field, so that a form that was changed and sent again is a new one.
        body = (await request.body()).replace(boundary_of(request), b"")
        submission = json.dumps([request.scope["path"], str(request.query_params), body.hex()])
        while receipt := await services.run(form_receipts.claim, submission):
            if receipt.answer:
                first = _Answer.model_validate_json(form_receipts.decrypt(submission, receipt.answer))
                return first.response if first.cookie in (None, cookie_of(request)) else self._app
            await anyio.sleep(services.poll_seconds)
        return await self._act(request, submission)

    async def _act(self, request: Request, submission: str) -> BufferedResponse:
        services = services_of(request)
        try:
            response = await buffered(self._app, request.scope, await request.body())
        except Exception:
            await services.run(form_receipts.release, submission)
            raise
        # The form has had its effect, and that must be reported even if the receipt cannot be written.
        with suppress(Refusal):
            if response.status >= 400 or getattr(request.state, "changed_nothing", False):
                await services.run(form_receipts.release, submission)
            else:
                cookie = cookie_of(request) if getattr(request.state, "is_signed_in", False) else None
                answer = _Answer(response=response, cookie=cookie).model_dump_json().encode()
                await services.run(form_receipts.keep_answer, submission, answer)
        return response
