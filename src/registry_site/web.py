"""Making an HTTP client, and asking the user's own server about itself."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import httpx

UNREADABLE = (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError)
"""What is raised where a server does not answer, or not as its engine would."""
_SECONDS_TO_ANSWER = 30


def http_client(timeout: float | httpx.Timeout, *, local: bool = False, **options: Any) -> httpx.Client:
    """A `local` one talks to the user's own server, and so ignores proxies. With a proxy setting that httpx cannot
    use, every request fails, as it would without a network."""
    headers = {"User-Agent": f"registry-site/{version('registry-site')}", **options.pop("headers", {})}
    try:
        return httpx.Client(headers=headers, timeout=timeout, trust_env=not local, **options)
    except (ValueError, ImportError, httpx.InvalidURL) as error:
        return httpx.Client(transport=_Failing(f"its proxy cannot be used: {error}"))


def ask_server(url: str, key: str | None, path: str, body: object = None) -> Any:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    with http_client(_SECONDS_TO_ANSWER, local=True, headers=headers) as client:
        return client.request("POST" if body else "GET", url + path, json=body).raise_for_status().json()


@dataclass
class _Failing(httpx.BaseTransport):
    reason: str

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        raise httpx.ProxyError(self.reason)
