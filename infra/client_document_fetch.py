"""Fetches a client's metadata document. It is the only request that the server makes to an address it was given."""

import socket
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import anyio
import httpx2

from core.access import client_documents
from core.access.client_documents import unreachable
from core.access.ip_addresses import is_public


async def _resolve(host: str) -> list[str]:
    """IPv4 first, since Lambda has no route for IPv6."""
    found = await anyio.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return sorted(dict.fromkeys(str(entry[4][0]) for entry in found), key=lambda address: ":" in address)


@dataclass(frozen=True)
class DocumentFetcher:
    resolve: Callable[[str], Awaitable[list[str]]] = _resolve
    may_reach: Callable[[str], bool] = is_public
    verify: ssl.SSLContext | bool = True

    async def __call__(self, client_id: str) -> bytes:
        host = client_documents.publisher(client_id)
        try:
            with anyio.fail_after(client_documents.FETCH_SECONDS):
                return await self._fetch(httpx2.URL(client_id), host.strip("[]"))
        except TimeoutError:
            raise unreachable(f"{host} did not answer in {client_documents.FETCH_SECONDS} seconds") from None
        except (OSError, UnicodeError, httpx2.HTTPError, httpx2.InvalidURL):
            raise unreachable(f"there was no secure connection to {host}") from None

    async def _fetch(self, url: httpx2.URL, host: str) -> bytes:
        addresses = await self.resolve(host)
        if not addresses or not all(map(self.may_reach, addresses)):
            raise unreachable(f"{host} is not at a public address")
        # No proxy and no second look-up, either of which could lead somewhere that was not checked.
        async with httpx2.AsyncClient(verify=self.verify, trust_env=False, timeout=None) as client:
            for address in addresses[:-1]:
                with suppress(httpx2.ConnectError):
                    return await _get(client, url, host, address)
            return await _get(client, url, host, addresses[-1])


async def _get(client: httpx2.AsyncClient, url: httpx2.URL, host: str, address: str) -> bytes:
    headers = {
        "host": url.netloc.decode(),
        "accept": "application/json",
        "accept-encoding": "identity",
        "user-agent": "brain-fight-mcp",
    }
    pinned = url.copy_with(host=address)
    async with client.stream("GET", pinned, headers=headers, extensions={"sni_hostname": host}) as response:
        client_documents.check_status(response.status_code)
        body = b""
        async for chunk in response.aiter_raw():
            body += chunk
            client_documents.check_size(len(body))
        return body
