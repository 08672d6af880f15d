"""Changes to the forms of a rendered page. Users' text in it is escaped, so every tag found here is our own."""

import re
import secrets
from collections.abc import Mapping
from html import escape, unescape
from urllib.parse import unquote

NONCE = "nonce"

_FORM = re.compile(r'(<form\b[^>]*\smethod="post"[^>]*>)(.*?</form>)', re.DOTALL | re.IGNORECASE)
_CONTROL = re.compile(r"(<input\b[^>]*>)|(<textarea\b[^>]*>).*?</textarea>|(<select\b[^>]*>)(.*?</select>)", re.DOTALL)
_OPTION = re.compile(r"<option\b[^>]*>")
_ACTION = re.compile(r'\s(?:form)?action="([^"]*)"')
_FOLDABLE = re.compile(r"<(/?)(?:details|dialog)\b[^>]*>")
_ATTRIBUTE = re.compile(r'\s([\w-]+)(?:="([^"]*)")?')


def with_nonces(html: str) -> str:
    def marked(form: re.Match[str]) -> str:
        if f'name="{NONCE}"' in form[2]:
            return form[0]
        return f'{form[1]}<input type="hidden" name="{NONCE}" value="{secrets.token_hex(16)}">{form[2]}'

    return _FORM.sub(marked, html)


def refilled(html: str, action: str, fields: Mapping[str, str], message: str, address: str) -> str | None:
    """The page with the form for `action` in view, as it was sent, under `message`. None if it has no such form."""
    forms = [form for form in _FORM.finditer(html) if action in map(_path, _ACTION.findall(form[0]))]
    if not forms:
        return None
    form = max(forms, key=lambda form: _shared_hidden_fields(form[2], fields))
    banner = f'<p class="banner bad" role="alert" tabindex="-1" autofocus data-came-back="{escape(address)}">'
    controls = _CONTROL.sub(lambda control: _filled(control, fields), form[2])
    return f"{_unfolded(html[: form.start()])}{form[1]}{banner}{escape(message)}</p>{controls}{html[form.end() :]}"


def _path(action: str) -> str:
    return unquote(re.split("[?#]", unescape(action))[0])


def _shared_hidden_fields(form: str, fields: Mapping[str, str]) -> int:
    """What tells apart the forms of a list that all go to one address."""
    inputs = (_attributes(control[1]) for control in _CONTROL.finditer(form) if control[1])
    return sum(it.get("type") == "hidden" and fields.get(it.get("name", "")) == it.get("value") for it in inputs)


def _filled(control: re.Match[str], fields: Mapping[str, str]) -> str:
    field, textarea, select, options = control.groups()
    attributes = _attributes(field or textarea or select)
    sent = fields.get(attributes.get("name", ""))
    if textarea:
        # A browser drops a line break that directly follows the tag.
        return textarea + re.sub(r"\A\n", "\n\n", escape(sent or "")) + "</textarea>"
    if select:
        return select + _OPTION.sub(lambda option: _chosen(option[0], "selected", sent), options)
    match attributes.get("type"):
        case "checkbox" | "radio":
            return _chosen(field, "checked", sent)
        case "hidden" | "password" | "submit" | "file":
            return control[0]
        case _:
            return _with(field, "value", sent or "")


def _chosen(tag: str, mark: str, sent: str | None) -> str:
    return _with(tag, mark, "" if _attributes(tag).get("value", "on") == sent else None)


def _unfolded(before: str) -> str:
    """Opens each <details> and <dialog> that has not ended by the end of this."""
    around: list[re.Match[str]] = []
    for tag in _FOLDABLE.finditer(before):
        around = around[:-1] if tag[1] else [*around, tag]
    for tag in reversed(around):
        before = before[: tag.start()] + _with(tag[0], "open", "") + before[tag.end() :]
    return before


def _attributes(tag: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def _with(tag: str, name: str, value: str | None) -> str:
    """None removes the attribute."""
    others = _ATTRIBUTE.sub(lambda attribute: "" if attribute[1] == name else attribute[0], tag)[:-1].rstrip()
    if value is None:
        return f"{others}>"
    return f'{others} {name}="{escape(value)}">' if value else f"{others} {name}>"
