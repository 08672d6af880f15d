"""What a client says about itself (RFC 7591)."""

from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from core import limits
from core.refusal import Refusal

AuthMethod = Literal["none", "client_secret_post", "client_secret_basic"]

AUTH_METHODS = get_args(AuthMethod)
GRANT_TYPES = ("authorization_code", "refresh_token")
MAX_REDIRECTS = 10


class ClientMetadata(BaseModel):
    """Only what is used. The SDK's model would refuse a client over a field that nothing here reads."""

    redirect_uris: list[str] = Field(min_length=1, max_length=MAX_REDIRECTS)
    client_name: str | None = Field(None, max_length=limits.NAME)
    token_endpoint_auth_method: AuthMethod | Literal[""] | None = None
    grant_types: list[str] | None = None

    @property
    def name(self) -> str:
        return plain_name(self.client_name)


def plain_name(name: str | None) -> str:
    """Without the invisible characters that could make it pass for another, or reverse the text around it."""
    spaced = " ".join((name or "").split())
    return "".join(filter(str.isprintable, spaced)).strip()


def read_metadata(body: bytes) -> ClientMetadata:
    try:
        metadata = ClientMetadata.model_validate_json(body)
    except ValidationError as error:
        raise invalid("invalid_client_metadata", error) from None
    if metadata.grant_types and set(metadata.grant_types).isdisjoint(GRANT_TYPES):
        raise Refusal("invalid_client_metadata", "grant_types must include authorization_code.")
    return metadata


def invalid(code: str, error: ValidationError) -> Refusal:
    """Names the first fault, and never its value."""
    fault = error.errors()[0]
    return Refusal(code, f"{fault['loc'][0] if fault['loc'] else 'The body'}: {fault['msg']}.")
