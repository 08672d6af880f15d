"""A page's forms, read and sent as a browser without JavaScript does."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from tests.handler.web.signin.moderator import AS_BROWSER


@dataclass
class Form:
    page: str
    action: str | None
    fields: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)

    async def send(self, client, **typed):
        headers = AS_BROWSER | {"referer": self.page}
        return await client.post(self.action, data=self.fields | typed, headers=headers)


class _Reader(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.page, self.forms, self.form, self.box = page, [], None, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "form" and attrs.get("method", "").lower() == "post":
            self.form = Form(self.page, attrs.get("action"))
            self.forms.append(self.form)
        elif self.form is None:
            return
        elif tag == "button" and attrs.get("type") != "button" and "formmethod" not in attrs:
            self.form.buttons.append(attrs)
        elif tag == "textarea":
            self.box, self.form.fields[name] = name, ""
        elif tag == "input" and attrs.get("type") not in ("checkbox", "radio"):
            self.form.fields[name] = attrs.get("value") or ""
        elif tag == "input" and "checked" in attrs:
            self.form.fields[name] = attrs.get("value", "on")

    def handle_data(self, data):
        if self.box:
            self.form.fields[self.box] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.box = None
        if tag == "form":
            self.form = None


def forms_in(response):
    """One for each button that sends a form."""
    reader = _Reader(str(response.url))
    reader.feed(response.text)
    return [
        Form(
            form.page,
            it.get("formaction", form.action),
            form.fields | ({it["name"]: it["value"]} if "name" in it else {}),
        )
        for form in reader.forms
        for it in form.buttons
    ]


def form_in(response, ending):
    return next(form for form in forms_in(response) if form.action.partition("?")[0].endswith(ending))


async def form_at(client, page, ending):
    return form_in(await client.get(page, headers=AS_BROWSER), ending)


def without_nonces(page):
    """For comparing pages, which differ by these at each load."""
    return re.sub(r'<input type="hidden" name="nonce" value="\w+">', "", page)
