"""Asking for less at a time when a batch is too long for the model."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar

from redraft.domain.errors import TooLong

Item = TypeVar("Item")
Result = TypeVar("Result")

# Tells the gateway that a reply which is cut off will be split, and needs no try with a larger cap.
can_split = ContextVar("can_split", default=False)


async def in_halves(
    items: Sequence[Item], call: Callable[[Sequence[Item]], Awaitable[list[Result]]]
) -> list[Result]:
    """`call(items)`, or on TooLong the results of each half, in order. One item alone may raise TooLong."""
    token = can_split.set(len(items) > 1)
    try:
        return await call(items)
    except TooLong:
        if len(items) <= 1:
            raise
    finally:
        can_split.reset(token)
    middle = len(items) // 2
    # A half runs to its end even if the other fails: its reply is paid for, and a retry reuses it.
    halves = await asyncio.gather(
        in_halves(items[:middle], call), in_halves(items[middle:], call), return_exceptions=True
    )
    results: list[Result] = []
    for half in halves:
        if isinstance(half, BaseException):
            raise half
        results += half
    return results
