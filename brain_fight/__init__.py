"""Brain Fight, for other programs. Each name is imported on first use, so the command pays for none of them."""

from importlib import import_module

_OFFERED = {
    "Refusal": "core.refusal",
    "build_app": "handler.web.app",
    "build_server": "handler.protocol.server",
    "read_settings": "handler.settings",
    "wire": "handler.wiring",
}

__all__ = list(_OFFERED)


def __getattr__(name: str) -> object:
    if name not in _OFFERED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_OFFERED[name]), name)
