"""The deployment to check, read from a URL as a person would paste it."""

from dataclasses import dataclass, field
from urllib.parse import parse_qs

from pydantic import AnyHttpUrl, ValidationError

from core.access.ip_addresses import is_loopback
from core.refusal import Refusal


@dataclass(frozen=True)
class Target:
    base: str
    is_local: bool
    token: str | None = field(repr=False)
    is_token_in_url: bool

    @property
    def connector(self) -> str:
        return f"{self.base}/mcp"


def read_target(text: str, flag: str | None, variable: str | None) -> Target:
    """The token is the flag's, or else the URL's, or else the variable's."""
    text = text.strip()
    try:
        url = AnyHttpUrl(text if "://" in text else f"https://{text}")
    except ValidationError:
        raise Refusal("bad_url", "URL must be an http or https address, such as https://example.com/mcp.") from None
    is_local = is_loopback(url.host or "")
    if is_local and "://" not in text:
        return read_target(f"http://{text}", flag, variable)
    port = "" if (url.scheme, url.port) in (("http", 80), ("https", 443)) else f":{url.port}"
    base = f"{url.scheme}://{url.host}{port}{(url.path or '').rstrip('/').removesuffix('/mcp')}"
    in_url = None if flag else parse_qs(url.query).get("token", [None])[-1]
    return Target(base, is_local, flag or in_url or variable, is_token_in_url=in_url is not None)
