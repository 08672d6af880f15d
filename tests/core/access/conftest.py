from tests.handler.web.oauth.conftest import client, http

__all__ = ["client", "http"]
