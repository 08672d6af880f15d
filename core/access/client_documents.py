"""Client ID metadata documents: a client's id is an https address, and the document there takes a registration's place.

A stranger can name any address, so nothing is fetched until the person has given their key.
"""

from urllib.parse import unquote, urlsplit

from pydantic import AnyUrl, BaseModel, Field, ValidationError

from core import limits
from core.access import redirect_rules
from core.access.client_metadata import invalid, plain_name
from core.refusal import Refusal

MAX_ID_LENGTH = 1_000
MAX_BYTES = 16 * 1024
FETCH_SECONDS = 5

# These clients stop registering once documents are offered, so they must connect even when theirs cannot be had.
# claude.ai refuses some cloud addresses, and a server may have no way out at all.
_KNOWN_PUBLISHERS = ("https://claude.ai/oauth/", "https://chatgpt.com/oauth/", "https://vscode.dev/oauth/")


class _Document(BaseModel):
    client_id: str
    client_name: str | None = Field(None, max_length=limits.NAME)
    redirect_uris: list[str] = Field(min_length=1)
    token_endpoint_auth_method: str | None = None
    token_endpoint_auth_methods_supported: list[str] | None = None
    client_secret: object = None


def is_address(client_id: str) -> bool:
    return "://" in client_id


def publisher(client_id: str) -> str:
    """The host that vouches for the client. An id that cannot be a document's address is refused."""
    try:
        host, parts = str(AnyUrl(client_id).host), urlsplit(client_id)
    except ValueError:
        raise _bad_id() from None
    is_plain = client_id.isascii() and client_id.isprintable() and not set(client_id) & set(" \\#")
    has_path = parts.path.strip("/") and not {".", ".."} & set(unquote(parts.path).split("/"))
    # Two parsers must agree, so that the host that is shown is the one that was written.
    is_https = client_id.startswith("https://") and "@" not in parts.netloc and parts.hostname == host.strip("[]")
    if not (is_plain and has_path and is_https and len(client_id) <= MAX_ID_LENGTH):
        raise _bad_id()
    return host


def read(client_id: str, body: bytes | Refusal, redirect_uri: str) -> tuple[str, tuple[str, ...]]:
    """The client's name and redirects, which hold `redirect_uri`. `body` is the document, or why it was not fetched."""
    if isinstance(body, Refusal):
        if body.code == "client_document_unreachable" and _needs_no_document(client_id, redirect_uri):
            return publisher(client_id), (redirect_uri,)
        raise body
    try:
        document = _Document.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise invalid("invalid_client_document", error) from None
    if document.client_id != client_id:
        raise _invalid("The document's client_id is not the address that it was fetched from.")
    # ChatGPT prefers private_key_jwt, and also lists none for servers such as this one.
    methods = (document.token_endpoint_auth_method or "none", *(document.token_endpoint_auth_methods_supported or ()))
    if "none" not in methods or document.client_secret is not None:
        raise _invalid("A client with a document must offer the token_endpoint_auth_method none, and hold no secret.")
    uris = tuple(filter(None, map(_usable, document.redirect_uris)))
    if redirect_rules.chosen(redirect_uri, uris) is None:
        raise Refusal("invalid_redirect_uri", "The redirect_uri is not one that the client's document lists.")
    return plain_name(document.client_name) or publisher(client_id), uris


def check_status(status: int) -> None:
    if status in (404, 410):
        raise _invalid(f"There is no document at the client's address (HTTP {status}).")
    if status != 200:
        raise unreachable(f"its server answered HTTP {status}, and only 200 is taken; redirects are not followed")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise _invalid(f"A client's document holds at most {MAX_BYTES:,} bytes.")


def unreachable(cause: str) -> Refusal:
    return Refusal("client_document_unreachable", f"The client's document could not be fetched: {cause}.")


def _needs_no_document(client_id: str, redirect_uri: str) -> bool:
    """Access then goes only to the publisher itself or to this device, as the consent page has said."""
    is_own = redirect_uri.startswith(f"https://{publisher(client_id)}/")
    return client_id.startswith(_KNOWN_PUBLISHERS) and (is_own or redirect_rules.is_local(redirect_uri))


def _usable(uri: str) -> str | None:
    """One document serves every server, so a redirect that is not allowed here does not spoil the others."""
    try:
        return redirect_rules.safe(uri)
    except Refusal:
        return None


def _bad_id() -> Refusal:
    rule = "must use https, have a path, and hold no dot segment, fragment, user name or password"
    return _invalid(f"A client_id that is an address {rule}, in at most {MAX_ID_LENGTH:,} characters.")


def _invalid(message: str) -> Refusal:
    return Refusal("invalid_client_document", message)
