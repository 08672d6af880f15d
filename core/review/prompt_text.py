"""The words of `data/prompts.toml`."""

from string import Template

from pydantic import RootModel

from core.text.data_files import load


class _Wording(RootModel[dict[str, dict[str, str | list[str]]]]):
    pass


def say(section: str, key: str, /, **values: object) -> str:
    return Template(str(_section(section)[key])).substitute(values)


def briefs(section: str) -> list[str]:
    return list(_section(section)["briefs"])


def _section(name: str) -> dict[str, str | list[str]]:
    return load("core.review", "prompts", _Wording).root[name]
