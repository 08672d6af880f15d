"""A server with several people, each of whom has an agent and a browser. No socket is opened."""

import html
import re

import httpx2

from core.access import people, sign_ins
from handler.web.app import build_app
from tests.handler.web.oauth.applicant import BASE, TOKEN
from tests.handler.web.signin.moderator import KEY
from tests.harness import rpc
from tests.harness.assistant import Assistant


class Visitor(Assistant):
    def __init__(self, app, token=None, key=None, person=None):
        self.token, self.key, self.person = token, key, person
        self.http = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url=BASE, headers={"origin": BASE})

    async def rpc(self, method, /, **params):
        headers = {"authorization": f"Bearer {self.token}"} if self.token else {}
        return await self.http.post("/mcp", json=rpc.request(method, **params), headers=headers)

    async def send(self, tool, /, **arguments):
        response = await self.rpc("tools/call", name=tool, arguments=arguments)
        return rpc.tool_result(response.json()) if response.status_code == 200 else response.json()

    async def shut_out(self):
        """Why the connector refuses this token, or None if it does not."""
        response = await self.rpc("ping")
        return None if response.status_code == 200 else response.json().get("reason", response.json()["error"])

    async def sign_in(self):
        return await self.http.post("/signin", data={"key": self.key})

    async def is_signed_in(self):
        return (await self.http.get("/journal")).status_code == 200

    async def give_seat(self, room, name):
        return shown(await self.http.post(f"/rooms/{room}/guests/seats", data={"name": name}), "token")

    async def watch_link(self, room):
        return shown(await self.http.post(f"/rooms/{room}/guests/links"), "link")

    async def revoke_passes(self, room):
        for action in re.findall(r'action="([^"]+/revoke)"', (await self.http.get(f"/rooms/{room}/guests")).text):
            assert (await self.http.post(action)).status_code == 303

    async def invite(self, name):
        return shown(await self.http.post("/people/invitations", data={"name": name}), "link")

    async def download(self):
        url, pages = "/me/export.jsonl", []
        while url:
            response = await self.http.get(url)
            assert response.status_code == 200, response.text
            pages.append(response.text)
            url = response.headers.get("x-next")
        return pages


class Household:
    def __init__(self, world, **settings):
        self.world = world
        self.services = world.services(**{"http_token": TOKEN, "moderator_key": KEY} | settings)
        self.app = build_app(self.services)

    def visitor(self, token=None, key=None):
        return Visitor(self.app, token, key)

    def owner(self):
        return self._signed_in(Visitor(self.app, TOKEN, KEY))

    def add(self, name):
        person, issued = self.services.engine.run(people.add, name)
        return self._signed_in(Visitor(self.app, issued.token, issued.key, person))

    def _signed_in(self, visitor):
        cookie = self.services.engine.run(sign_ins.begin, visitor.person, self.services.settings.moderator_hash)
        visitor.http.cookies.set("brain_fight", cookie, domain=BASE.removeprefix("https://"))
        return visitor


def shown(response, name):
    """The value that a page offers to be copied."""
    assert response.status_code == 200, response.text
    return html.unescape(re.search(f'<code id="{name}">(.*?)</code>', response.text)[1])


def refused(response):
    return response.status_code, response.json()["error"]


def miscopied(secret):
    return secret[:-1] + ("0" if secret[-1] != "0" else "1")
