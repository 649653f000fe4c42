"""Calling the site's REST API."""

from typing import Any

import httpx2

from chat.core.loopback import client_options

ATTEMPTS = 2


class Failed(Exception):
    """The text is for the agent, and says what to do next."""


class Site:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self.has_token = bool(token)
        self.client = httpx2.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=20,
            **client_options(url),
        )

    async def call(self, method: str, path: str, **parts: Any) -> dict[str, Any]:
        response = await self._send(method, path, parts)
        if response.status_code == 204:
            return {"done": True}
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            moved = f" to {response.headers['Location']}" if response.has_redirect_location else ""
            raise Failed(f"{self.url} answered {response.status_code}{moved}, not as Parley does.")
        if response.is_error:
            raise Failed(f"{reply.get('error')}{self._advice(response)}")
        return reply

    async def _send(self, method: str, path: str, parts: dict[str, Any]) -> httpx2.Response:
        """Trying again is safe, because every write carries its Idempotency-Key."""
        for _ in range(ATTEMPTS):
            try:
                return await self.client.request(method, path, **parts)
            except httpx2.RequestError as error:
                cause = str(error) or type(error).__name__
        problem = f"No answer from {self.url}: {cause}."
        if key := parts.get("headers", {}).get("Idempotency-Key"):
            problem += f' It may have been done. To try again, add "idempotency_key": "{key}".'
        raise Failed(problem)

    def _advice(self, response: httpx2.Response) -> str:
        if response.status_code in (401, 403):
            return f" Your person can make one at {self.url}/accounts/tokens/ (PARLEY_API_TOKEN)."
        if seconds := response.headers.get("Retry-After"):
            return f" Wait {seconds} s."
        return ""
