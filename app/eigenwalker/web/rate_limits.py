"""Limits on how often one address may ask for something. They are counted in each worker's memory."""

import hashlib
import secrets
from functools import cache

from fastapi import Request, params
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from eigenwalker.errors import RateLimitedError
from eigenwalker.i18n import _


@cache
def _rate(limit: str) -> RateLimitItem:
    return parse(limit)


class RateLimits:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._salt = secrets.token_bytes(16)

    def caller(self, request: Request) -> str:
        """Tells addresses apart without keeping one."""
        address = request.client.host if request.client else ""
        return hashlib.blake2s(address.encode(), key=self._salt, digest_size=8).hexdigest()

    def count(self, request: Request, what: str, limit: str, caller: str | None = None) -> None:
        """Counts one of `what` against a `limit` such as "60/minute"."""
        rate = _rate(limit)
        if not self._limiter.hit(rate, what, caller or self.caller(request)):
            message = _(
                "Too many requests of this kind from one address: the limit is {n} in {seconds} s.",
                n=rate.amount,
                seconds=rate.get_expiry(),
            )
            raise RateLimitedError(message)


def rate_limit(what: str, limit: str) -> params.Depends:
    """For a route's `dependencies`."""

    async def check(request: Request) -> None:
        request.app.state.site.rate_limits.count(request, what, limit)

    return params.Depends(check)
