"""Where a code may be sent. Addresses are read as a browser reads them, so the host shown is the host reached."""

from collections.abc import Sequence

from pydantic import AnyUrl, ValidationError

from core.access.ip_addresses import is_loopback
from core.refusal import Refusal

MAX_LENGTH = 1_000

# Any other scheme is taken to be a native app's own, such as cursor: or vscode:. New apps appear too often to list.
_NOT_AN_APP = {
    *("about", "blob", "data", "file", "filesystem", "jar", "javascript", "vbscript", "view-source"),
    *("chrome", "content", "devtools", "edge", "intent", "microsoft-edge", "resource", "search", "shell"),
    *("afp", "ftp", "ftps", "gopher", "ldap", "nfs", "sftp", "smb", "ssh", "telnet", "vnc", "ws", "wss"),
    *("facetime", "mailto", "sms", "tel", "urn"),
}


def safe(uri: str) -> str:
    """The address in its normal form."""
    url = _parsed(uri)
    if url is None:
        raise _unsafe(f"must be an absolute address of at most {MAX_LENGTH:,} characters")
    if url.fragment is not None or url.username or url.password:
        raise _unsafe("may not hold a fragment, a user name or a password")
    is_windows_handler = url.scheme.startswith("ms-") or url.scheme.endswith("-ms")
    if url.scheme in _NOT_AN_APP or is_windows_handler or (url.scheme == "http" and not is_local(uri)):
        raise _unsafe("must use https, http on loopback, or a native app's own scheme")
    return str(url)


def chosen(asked: str | None, registered: Sequence[str]) -> str | None:
    """The address to use, if the client registered it. A native app listens on whichever port is free."""
    if asked is None:
        return registered[0] if len(registered) == 1 else None
    url = _parsed(asked)
    return str(url) if url and any(_identity(url) == _identity(AnyUrl(uri)) for uri in registered) else None


def is_local(uri: str) -> bool:
    url = AnyUrl(uri)
    return url.scheme in ("http", "https") and is_loopback(url.host or "")


def destination(uri: str) -> str:
    """What a person needs to see: a web address's host, or an app's scheme, since any app can claim any host."""
    url = AnyUrl(uri)
    return str(url.host) if url.scheme in ("http", "https") else f"{url.scheme}://{url.host or ''}"


def _identity(url: AnyUrl) -> tuple[object, ...]:
    port = None if is_local(str(url)) else url.port
    return url.scheme, url.username, url.password, url.host, port, url.path, url.query, url.fragment


def _parsed(uri: str) -> AnyUrl | None:
    try:
        url = AnyUrl(uri)
    except ValidationError:
        return None
    return url if uri.isprintable() and len(str(url)) <= MAX_LENGTH else None


def _unsafe(rule: str) -> Refusal:
    return Refusal("invalid_redirect_uri", f"A redirect URI {rule}.")
