"""The line to one provider: each attempt waits its turn, is paid for, and is kept for a retry."""

import asyncio
import hashlib
import json
import uuid
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from redraft.domain.errors import ModelBusy, ModelError
from redraft.domain.job import Account
from redraft.llm.completion import Completion, Failed, Request
from redraft.llm.prices import charge, has_price
from redraft.llm.prompt import estimate_tokens
from redraft.llm.provider import Provider, setting_name
from redraft.store import ledger
from redraft.store.database import Database
from redraft.store.ledger import Attempt, CallState, Charge

if TYPE_CHECKING:
    from redraft.llm.wire import Wire

T = TypeVar("T")

# How long after its time-out an attempt may still be settling; after that its worker is taken for dead.
_SETTLING_SECONDS = 10
_LONGEST_PAUSE = 1.0


class Line:
    def __init__(self, name: str, provider: Provider, database: Database) -> None:
        self.name, self.provider, self._database = name, provider, database
        self._turn = asyncio.Semaphore(provider.max_concurrency)
        self._opening = asyncio.Lock()
        self._wire: Wire | None = None

    async def aclose(self) -> None:
        if wire := self._wire:
            self._wire = None
            await wire.aclose()

    async def complete(self, request: Request, account: Account) -> Completion:
        """The completion that this task already paid for, or else a new one."""
        sent = json.dumps([self.name, request.body])
        prompt_hash = hashlib.sha256(sent.encode()).hexdigest()
        earlier = await _uninterrupted(ledger.recall(self._database, account.task_id, prompt_hash))
        if earlier.reply is not None:
            return Completion.model_validate(earlier.reply)
        async with self._opening:
            wire = self._wire = self._wire or await asyncio.to_thread(self._open)
        worst = charge(self.provider, request.most_prompt_tokens, request.cap)
        attempt = Attempt(uuid.uuid4().hex, account, prompt_hash, self.provider.model, worst)
        pause = 0.02
        while True:
            # The turn comes first, so that a crash charges no call that was only waiting.
            async with self._turn:
                if await self._reserve(attempt):
                    return await self._send(wire, request, attempt, timed_out_before=earlier.timed_out)
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE)

    def _open(self) -> "Wire":
        """Runs in a thread, since the client and the price list are slow to import."""
        from redraft.llm.wire import Wire

        has_price(self.provider)
        return Wire(self.name, self.provider)

    async def _reserve(self, attempt: Attempt) -> bool:
        seconds = self.provider.timeout + _SETTLING_SECONDS
        try:
            return await _uninterrupted(ledger.reserve(self._database, attempt, seconds))
        except asyncio.CancelledError:
            await _uninterrupted(ledger.release(self._database, attempt))
            raise

    async def _send(
        self, wire: "Wire", request: Request, attempt: Attempt, *, timed_out_before: bool
    ) -> Completion:
        database = self._database
        try:
            async with asyncio.timeout(self.provider.timeout):
                outcome = await wire.send(request.body)
        except TimeoutError:
            await _uninterrupted(ledger.abandon(database, attempt, CallState.TIMED_OUT))
            # Once may be a stall. Twice is a slow model, and more tries would only pile up on it.
            raise (ModelError if timed_out_before else ModelBusy)(
                f"{self.provider.model} gave no reply within {self.provider.timeout:g} s. For a slow model, "
                f"raise {setting_name(self.name, 'timeout')}, and lower its max_concurrency."
            ) from None
        except BaseException:
            await _uninterrupted(ledger.abandon(database, attempt, CallState.UNKNOWN))
            raise
        if isinstance(outcome, Failed):
            if outcome.free:
                await _uninterrupted(ledger.release(database, attempt))
            else:
                await _uninterrupted(ledger.abandon(database, attempt, CallState.UNKNOWN))
            raise outcome.error
        await _uninterrupted(ledger.settle(database, attempt, _used(request, outcome), outcome.model_dump()))
        return outcome


def _used(request: Request, completion: Completion) -> Charge:
    """What the server counted, or else an estimate."""
    written = estimate_tokens(completion.text + completion.refusal) + request.provider.reasoning_tokens
    likely = request.cap if completion.finish_reason == "length" else min(written, request.cap)
    return charge(
        request.provider,
        completion.prompt_tokens or request.likely_prompt_tokens,
        completion.completion_tokens or likely,
        completion.cached_tokens,
    )


async def _uninterrupted(bookkeeping: Coroutine[Any, Any, T]) -> T:
    """Lets the store finish before a cancellation goes on, so that the ledger says what happened."""
    task = asyncio.create_task(bookkeeping)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.shield(asyncio.gather(task, return_exceptions=True))
        raise
