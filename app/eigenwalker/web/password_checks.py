"""Limits on checking passwords. They slow guessing down, and never shut the account's owner out."""

from asyncio import sleep
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, Form, Request
from fastapi.concurrency import run_in_threadpool

from eigenwalker.accounts.throttle import count_attempt, knows_browser
from eigenwalker.web.access import BROWSER_COOKIE, SignedInDep
from eigenwalker.web.context import site_of
from eigenwalker.web.work import PASSWORDS

PAUSE_S = 2


@asynccontextmanager
async def _turn(request: Request, name: str) -> AsyncIterator[bool]:
    """Says whether someone is guessing at this name's password."""
    site, mark = site_of(request), request.cookies.get(BROWSER_COOKIE, "")
    # The owner's browsers count apart from strangers, who may have the same address.
    is_known = await run_in_threadpool(knows_browser, site.database, name, mark)
    caller = mark if is_known else site.rate_limits.caller(request)
    site.rate_limits.count(request, "sign-in attempts", "120/minute", caller)
    if is_guessed := await run_in_threadpool(count_attempt, site.database, name):
        # After the pause, so that attempts made one after the other always pass.
        await sleep(PAUSE_S)
        site.rate_limits.count(request, "password attempts", f"1/{PAUSE_S} seconds", caller)
    async with site.jobs.turn(PASSWORDS, caller):
        yield is_guessed


async def _for_typed_name(request: Request, name: Annotated[str, Form()] = "") -> AsyncIterator[bool]:
    async with _turn(request, name) as is_guessed:
        yield is_guessed


async def _for_own_account(request: Request, researcher: SignedInDep) -> AsyncIterator[None]:
    async with _turn(request, researcher.name):
        yield


TYPED_NAME_TURN = Depends(_for_typed_name, scope="function")
OWN_PASSWORD_TURN = Depends(_for_own_account, scope="function")
