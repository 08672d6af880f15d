"""The one way in which a tool, resource or page gets its services: in the space of whoever is calling."""

from collections.abc import Awaitable, Callable

from starlette.requests import HTTPConnection

from handler.services import Services


def admit(request: HTTPConnection, services: Services, check: Callable[[], Awaitable[object]] | None = None) -> None:
    """For whatever has just checked the request's credential. `check` does that again, and raises if it fails."""
    request.state.caller = services
    request.state.check_caller = check


async def confirm_caller(request: HTTPConnection | None) -> None:
    """For a request that has been held open, during which its credential may have been withdrawn."""
    if request is not None and (check := getattr(request.state, "check_caller", None)):
        await check()


def caller_services(request: HTTPConnection | None, default: Services) -> Services:
    """`default` serves stdio, which is the owner, and a request whose credential has yet to be checked."""
    return default if request is None else getattr(request.state, "caller", default)


def is_guest(context: object) -> bool:
    """Whether an MCP request comes from a guest, who is offered the arena and nothing else."""
    request = getattr(context, "request", None)
    caller: Services | None = None if request is None else getattr(request.state, "caller", None)
    return caller is not None and caller.engine.guest is not None
