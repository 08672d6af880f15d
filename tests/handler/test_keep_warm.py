import json
import subprocess
import threading
from pathlib import PurePath

import pytest

from core.last_served_retention import last_served
from handler.web.page_routes import build_site
from tests.handler.web.signin.moderator import AS_BROWSER, KEY, signed_in
from tests.harness.assistant import SEED, connect
from tests.harness.environment import ROOT, variables
from tests.harness.gateway import Gateway, Instance, api_event

SCHEDULE = json.loads((ROOT / "infra/aws/events/schedule.json").read_text())
SECRETS = variables(http_token="secret", moderator_key=KEY)


class Watched(Instance):
    def __init__(self, environment):
        super().__init__(environment, "tests.handler.watched_lambda.handler")
        self.loads = []

    def invoke(self, event):
        answer = super().invoke(event)
        self.loads += answer["loads"]
        return answer


@pytest.mark.on_dynamodb
async def test_the_event_stores_nothing_and_leaves_nothing_for_a_first_debate_or_page_to_load(world):
    with Watched(world.storage | SECRETS) as instance, Gateway([instance]) as gateway:
        first, second = instance.invoke(SCHEDULE), instance.invoke(SCHEDULE)
        assert (first["statusCode"], first["loaded"], set(first["requests"])) == (200, True, {"GetItem", "Query"})
        assert second == {"statusCode": 200, "loaded": False, "loads": [], "requests": ["GetItem"]}
        assert world.dump() == {}
        assert "jinja2" in instance.loads
        instance.loads.clear()

        threading.Thread(target=gateway.serve_forever, args=(0.05,), daemon=True).start()
        for mode, context in (("auto", "Should we move to Lisbon or stay?"), ("legacy", "要不要跟他分手？")):
            async with connect(f"{gateway.url}/mcp?token=secret", mode=mode) as assistant:
                debate, *_ = await assistant.play(context, seed=SEED if mode == "auto" else None)
                await assistant.report(debate)
                await assistant.say(room := await assistant.open_room(), "Claude", "**Tabs**, [see](https://a.example)")
        # A path with a suffix is a download, which may load a library of its own.
        paths = [route.path for route in build_site(world.services()).routes]
        pages = [path for path in paths if "{" not in path and not PurePath(path).suffix]
        async with signed_in(gateway.url) as person:
            for path in (*pages, f"/rooms/{room}"):
                answer = await person.get(path, headers=AS_BROWSER | {"accept-language": "vi"})
                assert answer.status_code < 500, path
        gateway.shutdown()
    assert instance.loads == []


def test_a_table_that_cannot_be_read_is_logged_and_the_rehearsal_is_not(moto):
    with Instance(variables(table="missing") | SECRETS, errors=subprocess.PIPE) as instance:
        assert instance.invoke(SCHEDULE) == {"statusCode": 503}
        (line,) = map(json.loads, instance.process.communicate()[1].splitlines())
    assert (line["event"], line["code"]) == ("keep_warm", "storage_unavailable")


@pytest.mark.on_dynamodb
def test_the_first_request_records_the_retention_and_a_later_instance_only_reads_it(world):
    for requests in (["GetItem", "PutItem"], []):
        with Watched(world.storage | SECRETS | variables(history_keep="never")) as instance:
            assert instance.invoke(api_event("GET", "/health"))["requests"] == requests
    assert world.engine.run(last_served).history_keep is None
