"""Every tool, resource, prompt and route that the running app has, tried against a space that is not the caller's.

Nothing here lists them, so a new one is walked without being added. Where it takes an id that the walk cannot come by,
the walk fails and names it.
"""

import html
import itertools
import re
from urllib.parse import urlsplit

import pytest
from starlette.routing import Match

from handler.web.page_routes import build_site
from tests.handler.web.people.household import Household, miscopied
from tests.handler.web.people.test_people_page import connected

SECRET = "zanzibar"  # in every text of the victim's, and in nothing that is ever sent
SESSION = "boats"
# An address that holds one of these is itself the credential, so an outsider has only a near miss of it.
BEARER_PARAMETERS = {"link", "invitation", "secret"}
OWNERS_POWERS = "/people/{person_id}/"
PAIRS = [
    ("person", "person"),
    ("owner", "person"),
    ("person", "owner"),
    ("person", "guest"),
    ("owner", "guest"),
    ("person", "nobody"),
    ("owner", "nobody"),
]


class Scene:
    """A victim whose space holds one of everything, and a supply of outsiders of one kind."""

    def __init__(self, world, victim, outsider):
        self.world, self.home, self._kind, self._numbers = world, Household(world), outsider, itertools.count()
        self.victim = self.home.owner() if victim == "owner" else self.home.add("Victim")
        self.routes = [*self.home.app._app.routes, *build_site(self.home.services).routes]

    async def fill(self):
        victim, text = self.victim, f"Should I sell the canoe in {SECRET}?"
        for session in ("default", SESSION):
            settled = (await victim.play(text, sessionId=session))[0]
            await victim.report(settled, outcomeNote=text)
            await victim.call(
                "update_debate", conflictId=settled["conflictId"], nextStep=text, revisitOn=self.world.clock.day(3)
            )
            opened = await victim.start(f"{text} Or keep it?", sessionId=session)
        files = [{"name": "canoe.txt", "content": text}]
        room = await victim.open_room(topic=text, description=text, more_agents=["Gemini"], review=True, files=files)
        await victim.say(room, "Claude", text)
        await victim.give_seat(room, "Gemini")
        await connected(self.home, victim, client_name=SECRET)
        feed = re.search(r"/calendar/\w+\.ics", (await victim.http.post("/journal/calendar/make")).text)[0]
        self.addresses = {feed, await victim.watch_link(room), await self.home.owner().invite(SECRET[::-1])}
        self.guests_room = await victim.open_room(topic="Open to a guest")
        self._guest = await victim.give_seat(self.guests_room, "Codex")
        self.debates, self.room = [settled["conflictId"], opened["conflictId"]], room
        return self

    def outsider(self):
        """A new one each time, since the walk also signs out, replaces secrets and leaves."""
        if self._kind == "person":
            return self.home.add(f"Outsider {next(self._numbers)}")
        if self._kind == "owner":
            return self.home.owner()
        visitor = self.home.visitor(self._guest if self._kind == "guest" else None)
        if visitor.token:
            visitor.http.headers["authorization"] = f"Bearer {visitor.token}"
            visitor.http.cookies.set("brain_fight", visitor.token)
        return visitor

    def records(self):
        """The victim's, but for the room that the guest was let into."""
        person, stored = self.victim.person, self.world.dump().items()
        if person:
            own = {key: body for key, body in stored if key[0].endswith(person.id)}
        else:
            elsewhere = re.compile(r"(space|oauth|signin|form|guesses)#.*|people/.*|oauth/(client#|lobby).*")
            own = {key: body for key, body in stored if not elsewhere.fullmatch("/".join(key))}
        return {key: body for key, body in own.items() if self.guests_room not in str(key)}

    async def listed(self, method, field):
        return (await self.victim.rpc(method)).json()["result"][field]


@pytest.fixture(params=PAIRS, ids=[f"{outsider} against {victim}" for victim, outsider in PAIRS])
async def scene(world, request):
    return await Scene(world, *request.param).fill()


def calls_of(tool, debate, room):
    """With only what is required, and with every way of naming something that the tool has."""
    known = {
        "conflictId": debate,
        "conflict_id": debate,
        "sessionId": SESSION,
        "session_id": room,
        "agent_name": "Codex",
        "agent_a": "Ann",
        "agent_b": "Bo",
        "query": "canoe",
        "file": "canoe.txt",
    }
    always = {"confirm": True, "actualChoice": "devil", "timeout_seconds": 0, "nextStep": "Overwritten"}
    properties, required = tool["inputSchema"]["properties"], tool["inputSchema"].get("required", [])
    assert not [name for name in properties if re.search("(_id|Id)$", name) and name not in known], tool["name"]
    least = {name: known.get(name) or properties[name].get("enum", ["The canoe?"])[-1] for name in required}
    least |= {name: value for name, value in always.items() if name in properties}
    optional = [{name: known[name]} for name in properties if name in known and name not in required]
    return [least, *(least | one for one in optional), least | {k: v for one in optional for k, v in one.items()}]


def never_made(made):
    return made[:-3] + ("000" if made[-3:] != "000" else "111")


async def test_no_tool_shows_or_changes_anothers_space(scene):
    before, tools = scene.records(), await scene.listed("tools/list", "tools")
    assert len(tools) >= 19
    for tool, debate in itertools.product(tools, scene.debates):
        real = calls_of(tool, debate, scene.room)
        unreal = calls_of(tool, never_made(debate), never_made(scene.room))
        for arguments, other in zip(real, unreal, strict=True):
            answer = (await scene.outsider().rpc("tools/call", name=tool["name"], arguments=arguments)).text
            assert SECRET not in answer, (tool["name"], arguments)
            if arguments != other:
                same = (await scene.outsider().rpc("tools/call", name=tool["name"], arguments=other)).text
                for made in (debate, scene.room):
                    same = same.replace(never_made(made), made)
                assert answer == same, (tool["name"], arguments)
        assert scene.records() == before, tool["name"]


async def test_no_resource_or_prompt_shows_anothers_space(scene):
    before, outsider = scene.records(), scene.outsider()
    uris = [it["uri"] for it in await scene.listed("resources/list", "resources")]
    for template in await scene.listed("resources/templates/list", "resourceTemplates"):
        uris += [re.sub(r"{\w+}", it, template["uriTemplate"]) for it in (SESSION, scene.room, *scene.debates)]
    requests = [("resources/read", {"uri": uri}) for uri in uris]
    for prompt in await scene.listed("prompts/list", "prompts"):
        names = [it["name"] for it in prompt["arguments"] if it.get("required")]
        requests.append(("prompts/get", {"name": prompt["name"], "arguments": dict.fromkeys(names, scene.room)}))
    assert sum([SECRET in (await scene.victim.rpc(method, **params)).text for method, params in requests]) >= 2
    for method, params in requests:
        assert SECRET not in (await outsider.rpc(method, **params)).text, params
    assert scene.records() == before


def filled_in(form, day):
    """Each field that a person would have to fill in or choose, with a value that it takes."""
    for tag, name in re.findall(r'(<(?:input|textarea|button)[^>]* name="(\w+)"[^>]*>)', form):
        offered = re.search(r'value="([^"]+)"', tag)
        if 'type="date"' in tag:
            yield name, day
        elif re.search('<button|type="(hidden|radio)"', tag) and offered and name != "nonce":
            yield name, html.unescape(offered[1])
        elif re.search("<textarea| required", tag) and name != "key":
            yield name, f"Another {name}"


def match_of(scene, path):
    for route in scene.routes:
        match, scope = route.matches({"type": "http", "method": "GET", "path": path})
        if match is not Match.NONE:
            return route.path, scope["path_params"]
    raise AssertionError(f"A page leads to {path}, which is no route.")


async def crawl(scene):
    """Every address that the victim's pages and the owner's list of people lead to, and the fields of their forms."""
    found, forms = set(), {}
    for visitor, start in ((scene.victim, ["/", "/me"]), (scene.home.owner(), [])):
        queue = start or ["/people"]
        while queue:
            page = (await visitor.http.get(queue.pop(), follow_redirects=True)).text
            for action, form in re.findall(r'<form[^>]* action="([^"?#]+)(.*?)</form>', page, re.DOTALL):
                forms.setdefault(match_of(scene, action)[0], {}).update(filled_in(form, scene.world.clock.day(5)))
            for attribute, path in re.findall(r'(href|src|action)="(/[^"?#]*)', page):
                if path not in found and attribute == "href" and visitor is scene.victim:
                    queue.append(path)
                found.add(path)
    return found | {urlsplit(it).path for it in scene.addresses}, forms


async def requests_for(scene):
    paths, forms = await crawl(scene)
    values = {}
    for path in paths:
        for name, value in match_of(scene, path)[1].items():
            values.setdefault((path.split("/")[1], name), set()).add(str(value))
    values["rooms", "room_id"], values["static", "name"] = {scene.room}, {"pages/site.css"}
    # Those that name something come first, while the outsider has nothing of their own under the same name.
    for route in sorted(scene.routes, key=lambda route: not route.param_convertors):
        names = list(route.param_convertors)
        choices = [values.get((route.path.split("/")[1], name)) for name in names]
        assert all(choices), f"No page of the victim's leads to {route.path}. Give the scene what it needs."
        for method, chosen in itertools.product(
            sorted((route.methods or {"GET", "POST"}) - {"HEAD"}), itertools.product(*map(sorted, choices))
        ):
            yield route, method, dict(zip(names, chosen, strict=True)), forms.get(route.path, {})


async def send(visitor, route, method, parameters, form):
    body = {"data": form} if method == "POST" else {}
    query = {"q": "canoe", "before": 99}
    return await visitor.http.request(method, route.path_format.format(**parameters), params=query, **body)


def answer_in(response):
    """Without nonces, and without the ids that it repeats."""
    return response.status_code, re.sub("[0-9a-f-]{12,}", "", response.text + response.headers.get("location", ""))


async def test_no_route_shows_or_changes_anothers_space(scene):
    requests = [request async for request in requests_for(scene)]
    before, telling = scene.records(), set()
    for route, method, parameters, form in requests:
        if method == "GET" and SECRET in (await send(scene.victim, route, method, parameters, form)).text:
            telling.add(route.path)
        outsider = scene.outsider()
        if route.path.startswith(OWNERS_POWERS) and outsider.key and not outsider.person:
            continue
        forged = {name: miscopied(it) if name in BEARER_PARAMETERS else it for name, it in parameters.items()}
        response = await send(outsider, route, method, forged, form)
        assert response.status_code < 500, (method, route.path)
        assert SECRET not in response.text + str(response.headers), (method, route.path)
        ids = {name: never_made(it) for name, it in forged.items() if re.fullmatch("[0-9a-f-]{12,}", it)}
        if ids:
            other = await send(scene.outsider(), route, method, forged | ids, form)
            assert answer_in(response) == answer_in(other), (method, route.path)
        assert scene.records() == before, (method, route.path)
    assert {route.path for route, *_ in requests} == {route.path for route in scene.routes}
    assert len(telling) >= 12, "The same requests must show the victim their own text."
    assert await scene.victim.shut_out() is None


async def test_the_same_calls_do_reach_the_callers_own_space(world):
    """Otherwise the walk could pass by sending nonsense."""
    scene = await Scene(world, "person", "nobody").fill()
    tools = await scene.listed("tools/list", "tools")
    for tool in sorted(
        tools, key=lambda tool: (tool["annotations"].get("destructiveHint", False), tool["name"] != "forget_debate")
    ):
        answers = [
            await scene.victim.send(tool["name"], **arguments)
            for debate in scene.debates
            for arguments in calls_of(tool, debate, scene.room)
        ]
        assert any(answer.get("ok") is not False for answer in answers), (tool["name"], answers)
    assert await scene.victim.debates(sessionId=SESSION) == []


async def test_the_same_forms_do_change_the_senders_own_space(world):
    scene = await Scene(world, "person", "nobody").fill()
    forms = [request async for request in requests_for(scene) if request[1] == "POST"]
    own = [it for it in forms if it[0].path.startswith(("/rooms/", "/journal/", "/clients/"))]
    for path in sorted({route.path for route, *_ in own}, key=_how_late):
        before = scene.records()
        for request in own:
            if request[0].path == path and scene.records() == before:
                await send(scene.victim, *request)
        assert scene.records() != before, path


def _how_late(path):
    """What removes something comes after whatever needs it."""
    return [path.endswith(ending) for ending in ("delete", "forget", "revoke", "{control}", "settle")]
