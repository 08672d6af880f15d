"""The one way in which a tool, resource or page gets its services: in the space of whoever is calling."""

from typing import Any, Protocol

from handler.services import Services

_SCOPE_KEY = "brain_fight.caller"


class HasScope(Protocol):
    scope: Any


def admit(request: HasScope, services: Services) -> None:
    """Called by whatever has checked the request's credential."""
    request.scope[_SCOPE_KEY] = services


def caller_services(request: HasScope | None, default: Services) -> Services:
    """`default` serves stdio, which is the owner, and a request until its credential has been checked."""
    services: Services = request.scope.get(_SCOPE_KEY, default) if request else default
    return services
