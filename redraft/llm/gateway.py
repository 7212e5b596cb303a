"""Asking a model for a typed reply, within a budget."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import structlog
from pydantic import BaseModel

from redraft.errors import BadInput, BadReply, TooLong
from redraft.jobs.status import Account
from redraft.llm.calls import Adapted, OnCharge, ProviderCalls
from redraft.llm.completion import Completion, Request
from redraft.llm.embedding import EmbeddingRequest
from redraft.llm.failures import excerpt, window_advice
from redraft.llm.prompt import Prompt
from redraft.llm.replies import after_thinking, read_reply
from redraft.llm.splitting import can_split, in_halves
from redraft.settings.loading import Settings
from redraft.settings.provider import Provider, setting_name
from redraft.settings.services import THINKING_TOKENS
from redraft.store.database import Database
from redraft.text import estimate_tokens

if TYPE_CHECKING:
    from redraft.llm.streaming import OnText

T = TypeVar("T", bound=BaseModel)

TRIES = 3
_LEAST_ROOM = 256
_THINKING_ROOMS = (THINKING_TOKENS, 4 * THINKING_TOKENS)

log = structlog.get_logger()


class Model:
    """One provider's model, with its calls booked to one account."""

    def __init__(self, line: ProviderCalls, account: Account, on_text: "OnText | None" = None) -> None:
        self._line, self._account, self._on_text = line, account, on_text

    def streaming(self, on_text: "OnText") -> "Model":
        """The same model, whose replies can be read while they are written if its server streams them."""
        return Model(self._line, self._account, on_text)

    @property
    def provider(self) -> Provider:
        return self._line.provider

    async def met(self) -> Provider:
        """The provider, with what a local server tells of itself: its service and its window."""
        await self._line.meet()
        return self.provider

    async def ask(self, prompt: Prompt, reply: type[T], *, max_tokens: int) -> T:
        """The model's reply. A task that asks the same again gets the same reply, with no call.

        Raises ModelBusy where another try may help; otherwise CostLimit, TooLong, BadReply or ModelError.
        """
        await self._line.meet()
        asked = prompt
        for number in range(1, TRIES + 1):
            completion = await self._whole(asked, reply, max_tokens, again=number > 1)
            self._check_not_refused(completion)
            try:
                if completion.finish_reason == "no_choices":
                    raise BadReply("the server sent no choices")
                return read_reply(completion.text, reply)
            except BadReply as error:
                problem = excerpt(error, self.provider)
            log.info("reply_unreadable", job_id=self._account.job_id, reply=reply.__name__)
            # The number keeps each try apart from the kept reply of the one before.
            note = (
                f"Your reply {number} could not be used: {problem}. Reply again, with the JSON object alone."
            )
            asked = replace(prompt, user=f"{prompt.user}\n\n{note}")
        raise BadReply(
            f"{self.provider.model} gave no usable reply in {TRIES} tries: {problem}. "
            f"Choose a stronger model with {self.setting('model')}."
        )

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A vector for each text, in one call unless the server finds that too long. Fails as `ask` does."""
        await self._line.meet()
        return await in_halves(
            texts, lambda batch: self._line.embed(EmbeddingRequest(self.provider, batch), self._account)
        )

    async def _whole(self, prompt: Prompt, reply: type[T], max_tokens: int, *, again: bool) -> Completion:
        may_grow = not can_split.get()
        thinking_grew = False

        def fitted(tokens: int) -> Request:
            provider = self._line.provider_for(reply)
            # An unreadable reply may come from a server that ignores `response_format`.
            provider = provider.assuming({"schema_in_prompt": True}) if again else provider
            return self._fitted(provider, prompt, reply, tokens)

        while True:
            request = fitted(max_tokens)
            try:
                completion = await self._line.complete(request, self._account, self._on_text)
            except Adapted:
                # A server that takes no larger cap would only bring the same cut-off reply back.
                if thinking_grew and self.provider.reasoning_tokens < request.provider.reasoning_tokens:
                    raise self._cut_off(request) from None
                continue
            self._check_read_whole(request, completion)
            if completion.finish_reason != "length":
                return completion
            if (
                self._made_room_to_think(request, completion, max_tokens)
                and fitted(max_tokens).cap > request.cap
            ):
                thinking_grew = True
                continue
            max_tokens = max(2 * max_tokens, max_tokens + _LEAST_ROOM)
            if not may_grow or fitted(max_tokens).cap <= request.cap:
                raise self._cut_off(request)
            may_grow = False

    def _made_room_to_think(self, request: Request, completion: Completion, max_tokens: int) -> bool:
        answer = after_thinking(completion.text)
        thought = completion.thought or not answer or answer != completion.text
        if not thought or estimate_tokens(answer) >= max_tokens:
            return False
        larger = [room for room in _THINKING_ROOMS if room > request.provider.reasoning_tokens]
        return bool(larger) and self._line.learn({"reasoning_tokens": larger[0]}, request.provider)

    def _fitted(self, provider: Provider, prompt: Prompt, reply: type[T], max_tokens: int) -> Request:
        answer = min(max_tokens, provider.max_output_tokens)
        cap = answer + provider.reasoning_tokens
        request = Request(provider, prompt, reply, cap)
        if request.most_prompt_tokens + cap <= provider.context_tokens:
            return request
        size = request.likely_prompt_tokens
        room = provider.context_tokens - size
        if room < min(cap, _LEAST_ROOM):
            raise TooLong(
                f"A prompt of about {size:,} tokens leaves no room for a reply in a window of "
                f"{provider.context_tokens:,}. {window_advice(self._line.name, provider)}"
            )
        # Some servers refuse a cap that does not fit, and the prompt's size is only an estimate.
        return replace(request, cap=min(cap, max(room - size // 4, min(room, _LEAST_ROOM))))

    def _check_read_whole(self, request: Request, completion: Completion) -> None:
        """Ollama keeps half a window of a prompt that is too long, or in older releases a whole one."""
        provider, read = request.provider, completion.prompt_tokens
        if not (provider.dialect.cuts_prompts and read):
            return
        window = self._line.server_window or provider.context_tokens
        if abs(read - window) <= 8 or (
            abs(read - window // 2) <= 8 and request.likely_prompt_tokens > 0.7 * window
        ):
            raise TooLong(
                f"{provider.dialect.title} read only {read:,} tokens of a prompt that is too long for its "
                f"window of {window:,}. {window_advice(self._line.name, provider)}"
            )

    def _cut_off(self, request: Request) -> TooLong:
        tightest = self._tightest(request)
        advice = f"Ask for less, or raise {self.setting(tightest)}."
        if tightest == "context_tokens":
            advice = window_advice(self._line.name, self.provider)
        return TooLong(f"The reply of {self.provider.model} was cut off at {request.cap:,} tokens. {advice}")

    def _tightest(self, request: Request) -> str:
        """The setting that bounded the reply."""
        if request.likely_prompt_tokens * 5 // 4 + request.cap >= self.provider.context_tokens:
            return "context_tokens"
        longest = self.provider.max_output_tokens + self.provider.reasoning_tokens
        return "max_output_tokens" if request.cap >= longest else "reasoning_tokens"

    def _check_not_refused(self, completion: Completion) -> None:
        advice = f"Reword the request, or choose another model with {self.setting('model')}."
        if completion.refusal:
            raise BadReply(f"{self.provider.model} refused: {completion.refusal}. {advice}")
        if completion.finish_reason.startswith("content_filter"):
            raise BadReply(f"The server's content filter stopped {self.provider.model}. {advice}")

    def setting(self, field: str) -> str:
        return setting_name(self._line.name, field)


class Gateway:
    """A worker's providers. Its jobs share each provider's connections and `max_concurrency`."""

    def __init__(self, settings: Settings, database: Database, on_charge: OnCharge = lambda *_: None) -> None:
        self._lines = {
            name: ProviderCalls(name, provider, settings, database, on_charge)
            for name, provider in settings.all_providers.items()
        }

    def model(self, provider_name: str, account: Account) -> Model:
        line = self._lines.get(provider_name)
        if not line:
            raise BadInput(
                f"This worker has no provider named {provider_name!r}. "
                f"Set {setting_name(provider_name, 'base_url')} and its key where the worker runs."
            )
        if line.provider.api_key_env and not line.provider.api_key:
            raise BadInput(
                f"The variable that {setting_name(provider_name, 'api_key_env')} names is not set. "
                "Set it in the worker's environment or in .env."
            )
        return Model(line, account)

    async def providers(self, names: Iterable[str | None]) -> dict[str, Provider]:
        """Those of these names that the worker has, with what their servers tell of themselves."""
        wanted = set(names)
        lines = [line for name, line in self._lines.items() if name in wanted]
        await asyncio.gather(*(line.meet() for line in lines))
        return {line.name: line.provider for line in lines}

    async def aclose(self) -> None:
        for line in self._lines.values():
            await line.aclose()
