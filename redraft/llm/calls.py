"""The line to one provider: each attempt waits its turn, is paid for, and is kept for a retry."""

import asyncio
import hashlib
import json
import math
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import structlog
from pydantic import BaseModel, JsonValue

from redraft.errors import CostLimit, ModelBusy, ModelError
from redraft.jobs.allowance import allowance_of
from redraft.jobs.attempts import Attempt, Earlier, abandon, recall, release, reserve, settle
from redraft.jobs.ledger import CallState, Charge
from redraft.jobs.status import Account
from redraft.llm.completion import Completion, Failed, Request
from redraft.llm.embedding import EmbeddingRequest
from redraft.llm.pace import book_turn
from redraft.llm.prices import charge, has_price, price_advice, worst_charge
from redraft.llm.turns import Turns
from redraft.settings.loading import Settings
from redraft.settings.provider import Provider, defaults_of, setting_name
from redraft.settings.services import SERVICES, service_of_key
from redraft.store.database import Database
from redraft.text import estimate_tokens

if TYPE_CHECKING:
    from redraft.llm.streaming import OnText
    from redraft.llm.transport import Transport

T = TypeVar("T")
# Hears the model's name and what an attempt was charged in the end.
OnCharge = Callable[[str, Charge], None]

# How long after its time-out an attempt may still be settling; after that its worker is taken for dead.
_SETTLING_SECONDS = 10
_LONGEST_PAUSE = 1.0
# A local server may be started again with another window at any time.
_SURVEY_SECONDS = 10
# A refusal that names the format may be about one schema, or pass.
_PLAINER_SECONDS = 600

log = structlog.get_logger()


class Adapted(Exception):
    """The server refused a part of the request, and the line's provider now does without it."""


class ProviderCalls:
    """`provider` is the settings' own, with what has been learned from the server since."""

    def __init__(
        self, name: str, provider: Provider, settings: Settings, database: Database, on_charge: OnCharge
    ) -> None:
        self.name, self.provider, self._database = name, provider, database
        self.server_window: int | None = None
        self._learned: dict[str, Any] = {}
        self._rooms_taken = {0}
        self._plainer: dict[type[BaseModel], tuple[float, Mapping[str, Any]]] = {}
        self._next_survey = -math.inf
        self._settings, self._on_charge = settings, on_charge
        self._turns = Turns(provider.max_concurrency)
        self._opening = asyncio.Lock()
        self._wire: Transport | None = None

    async def aclose(self) -> None:
        if wire := self._wire:
            self._wire = None
            await wire.aclose()

    async def meet(self) -> None:
        """Learns what a local server tells of itself. One that does not answer is asked again next time."""
        await self._opened()
        async with self._opening:
            if time.monotonic() < self._next_survey or (told := await self._survey()) is None:
                return
            before = self.provider
            if told:
                met = defaults_of(SERVICES[told["service"]], before.model) if not before.service else {}
                self.provider = before.assuming(met | told | self._learned)
                self.server_window = told.get("context_tokens", self.server_window)
            if self.provider.max_concurrency != before.max_concurrency:
                self._turns = Turns(self.provider.max_concurrency)
            self._next_survey = (
                time.monotonic() + _SURVEY_SECONDS if self.provider.dialect.local else math.inf
            )

    async def _survey(self) -> dict[str, Any] | None:
        """A hosted service's key is for a proxy of that service, so a server is first asked without it."""
        from redraft.llm.survey import survey
        from redraft.llm.transport import Transport

        key = self.provider.api_key
        if self.provider.service or not (key and service_of_key(key.get_secret_value())):
            self._wire = self._wire or self._open()
            return await survey(self._wire, self.provider)
        keyless = self.provider.model_copy(update={"api_key": None, "api_key_env": None})
        async with aclosing(Transport(self.name, keyless)) as asking:
            told = await survey(asking, keyless)
        if told:
            self.provider = keyless
            await self.aclose()
        return told

    def provider_for(self, reply: type[BaseModel]) -> Provider:
        """The provider, with a plainer format if the server has lately refused this reply's."""
        until, change = self._plainer.get(reply, (-math.inf, {}))
        return self.provider.assuming(change) if time.monotonic() < until else self.provider

    def _adapt(self, remedy: Mapping[str, Any], request: Request) -> bool:
        if "structured_output" in remedy:
            log.info("provider_adapted", provider=self.name, reply=request.reply.__name__, **remedy)
            self._plainer[request.reply] = (time.monotonic() + _PLAINER_SECONDS, remedy)
            return True
        if "reasoning_tokens" in remedy:
            refused = request.provider.reasoning_tokens
            remedy = {"reasoning_tokens": max(room for room in self._rooms_taken if room < refused)}
        return self.learn(remedy, request.provider)

    def learn(self, change: Mapping[str, Any], asked: Provider) -> bool:
        """Whether asking again can help. `asked` is the provider as the failed request had it."""
        new = {
            name: value
            for name, value in self.provider.unstated(change).items()
            # A call beside this one may have learned it, and the cap's name could change back for ever.
            if getattr(self.provider, name) == getattr(asked, name) != value
            and not (name == "max_tokens_parameter" and name in self._learned)
        }
        if new:
            log.info("provider_adapted", provider=self.name, **new)
            self._learned |= new
            self.provider = self.provider.assuming(new)
        return any(getattr(self.provider, name) != getattr(asked, name) for name in change)

    async def complete(
        self, request: Request, account: Account, on_text: "OnText | None" = None
    ) -> Completion:
        """The completion that this task already paid for, or else a new one. May raise Adapted."""
        prompt_hash, earlier = await self._recall(request.body, account)
        if earlier.reply is not None:
            return Completion.model_validate(earlier.reply)
        wire = await self._opened()
        worst = worst_charge(self.provider, request.most_prompt_tokens, request.cap)
        attempt = Attempt(uuid.uuid4().hex, account, prompt_hash, self.provider.model, worst)
        async with self._reserved(attempt):
            reply = await self._send(wire.send(request, on_text), attempt, request, earlier)
            self._rooms_taken.add(request.provider.reasoning_tokens)
            await self._settle(attempt, _used(request, reply), reply.model_dump())
        return reply

    async def embed(self, request: EmbeddingRequest, account: Account) -> list[list[float]]:
        """Vectors are large and have a table of their own, so the ledger keeps only their cost."""
        body = request.body
        prompt_hash, earlier = await self._recall(body, account)
        wire = await self._opened()
        worst = charge(self.provider, request.most_prompt_tokens, 0)
        attempt = Attempt(uuid.uuid4().hex, account, prompt_hash, self.provider.model, worst)
        async with self._reserved(attempt):
            reply = await self._send(wire.embed(body), attempt, None, earlier)
            used = charge(self.provider, reply.prompt_tokens or request.likely_prompt_tokens, 0)
            await self._settle(attempt, used, None)
        return reply.vectors

    async def _recall(self, body: dict[str, Any], account: Account) -> tuple[str, Earlier]:
        prompt_hash = hashlib.sha256(json.dumps([self.name, body]).encode()).hexdigest()
        books = await self._books(account)
        return prompt_hash, await _uninterrupted(recall(books, account.task_id, prompt_hash))

    async def _books(self, account: Account) -> Database:
        """All spaces share a provider's connections and pace, and each has its own ledger."""
        return await self._database.for_workflow(account.job_id)

    async def _opened(self) -> "Transport":
        async with self._opening:
            self._wire = self._wire or await asyncio.to_thread(self._open)
            return self._wire

    @asynccontextmanager
    async def _reserved(self, attempt: Attempt) -> AsyncIterator[None]:
        pause, books = 0.02, await self._books(attempt.account)
        while True:
            # The turn comes first, so that a crash charges no call that was only waiting.
            async with self._turns.taken_by(books.space):
                if rate := self.provider.calls_per_minute:
                    await asyncio.sleep(
                        await _uninterrupted(book_turn(self._database.main, self.name, 60 / rate))
                    )
                if await self._reserve(books, attempt):
                    yield
                    return
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE)

    def _open(self) -> "Transport":
        """Runs in a thread, since the client and the price list are slow to import."""
        from redraft.llm.transport import Transport

        has_price(self.provider)
        return Transport(self.name, self.provider)

    async def _reserve(self, books: Database, attempt: Attempt) -> bool:
        seconds = self.provider.timeout + _SETTLING_SECONDS
        allowance = await _uninterrupted(allowance_of(books, self._settings))
        if allowance.stated and attempt.worst_case.nanodollars is None:
            raise CostLimit(price_advice(self.name, self.provider))
        try:
            return await _uninterrupted(reserve(books, attempt, seconds, allowance.monthly_usd))
        except asyncio.CancelledError:
            await _uninterrupted(release(books, attempt))
            raise

    async def _send(
        self,
        sending: Awaitable[T | Failed],
        attempt: Attempt,
        adaptable: Request | None,
        earlier: Earlier,
    ) -> T:
        try:
            async with asyncio.timeout(self.provider.timeout):
                outcome = await sending
        except TimeoutError:
            await self._abandon(attempt, CallState.TIMED_OUT)
            # Once may be a stall. Twice is a slow model, and more tries would only pile up on it.
            raise (ModelError if earlier.timed_out else ModelBusy)(
                f"{self.provider.model} gave no reply within {self.provider.timeout:g} s. For a slow model, "
                f"raise {setting_name(self.name, 'timeout')}, and lower its max_concurrency."
            ) from None
        except BaseException:
            await self._abandon(attempt, CallState.UNKNOWN)
            raise
        if isinstance(outcome, Failed):
            if outcome.free:
                await _uninterrupted(release(await self._books(attempt.account), attempt))
            else:
                await self._abandon(attempt, CallState.UNKNOWN)
            if adaptable and self._adapt(outcome.remedy, adaptable):
                raise Adapted
            raise outcome.error
        return outcome

    async def _settle(self, attempt: Attempt, used: Charge, reply: JsonValue) -> None:
        self._on_charge(attempt.model, used)
        await _uninterrupted(settle(await self._books(attempt.account), attempt, used, reply))

    async def _abandon(self, attempt: Attempt, state: CallState) -> None:
        self._on_charge(attempt.model, attempt.worst_case)
        await _uninterrupted(abandon(await self._books(attempt.account), attempt, state))


def _used(request: Request, completion: Completion) -> Charge:
    """What the server counted, or else an estimate."""
    return charge(
        request.provider,
        completion.prompt_tokens or request.likely_prompt_tokens,
        completion.completion_tokens or _likely_written(request, completion),
        completion.cached_tokens,
        completion.cache_write_tokens,
    )


def _likely_written(request: Request, completion: Completion) -> int:
    written = estimate_tokens(completion.text + completion.refusal) + request.provider.reasoning_tokens
    return request.cap if completion.finish_reason == "length" else min(written, request.cap)


async def _uninterrupted(bookkeeping: Coroutine[Any, Any, T]) -> T:
    """Lets the store finish before a cancellation goes on, so that the ledger says what happened."""
    task = asyncio.create_task(bookkeeping)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.shield(asyncio.gather(task, return_exceptions=True))
        raise
