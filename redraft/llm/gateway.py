"""Asking a model for a typed reply, within a budget."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import structlog
from pydantic import BaseModel

from redraft.domain.errors import BadInput, BadReply, TooLong
from redraft.domain.job import Account
from redraft.llm.completion import Completion, Request
from redraft.llm.embedding import EmbeddingRequest
from redraft.llm.failures import excerpt
from redraft.llm.line import Line, OnCharge
from redraft.llm.prompt import Prompt
from redraft.llm.provider import setting_name
from redraft.llm.replies import read_reply
from redraft.llm.splitting import can_split, in_halves
from redraft.settings import Settings
from redraft.store.database import Database

T = TypeVar("T", bound=BaseModel)

TRIES = 3
_LEAST_ROOM = 256

log = structlog.get_logger()


class Model:
    """One provider's model, with its calls booked to one account."""

    def __init__(self, line: Line, account: Account) -> None:
        self.provider = line.provider
        self._line, self._account = line, account

    async def ask(self, prompt: Prompt, reply: type[T], *, max_tokens: int) -> T:
        """The model's reply. A task that asks the same again gets the same reply, with no call.

        Raises ModelBusy where another try may help; otherwise CostLimit, TooLong, BadReply or ModelError.
        """
        asked = prompt
        for number in range(1, TRIES + 1):
            completion = await self._whole(asked, reply, max_tokens)
            self._check_not_refused(completion)
            try:
                if completion.finish_reason == "no_choices":
                    raise BadReply("the server sent no choices")
                return read_reply(completion.text, reply)
            except BadReply as error:
                problem = excerpt(error, self.provider)
            log.info("reply_unreadable", job_id=self._account.job_id, reply=reply.__name__, problem=problem)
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
        return await in_halves(
            texts, lambda batch: self._line.embed(EmbeddingRequest(self.provider, batch), self._account)
        )

    async def _whole(self, prompt: Prompt, reply: type[T], max_tokens: int) -> Completion:
        request = self._fitted(prompt, reply, max_tokens)
        completion = await self._line.complete(request, self._account)
        if completion.finish_reason == "length" and not can_split.get():
            larger = self._fitted(prompt, reply, max(2 * max_tokens, max_tokens + _LEAST_ROOM))
            if larger.cap > request.cap:
                request = larger
                completion = await self._line.complete(request, self._account)
        if completion.finish_reason == "length":
            raise TooLong(
                f"The reply of {self.provider.model} was cut off at {request.cap:,} tokens. "
                f"Ask for less, or raise {self.setting(self._tightest(request))}."
            )
        return completion

    def _fitted(self, prompt: Prompt, reply: type[T], max_tokens: int) -> Request:
        provider = self.provider
        cap = min(max_tokens, provider.max_output_tokens) + provider.reasoning_tokens
        request = Request(provider, prompt, reply, cap)
        if request.most_prompt_tokens + cap <= provider.context_tokens:
            return request
        size = request.likely_prompt_tokens
        room = provider.context_tokens - size
        if room < min(cap, _LEAST_ROOM):
            raise TooLong(
                f"A prompt of about {size:,} tokens leaves no room for a reply in a window of "
                f"{provider.context_tokens:,}. Ask for less, or raise {self.setting('context_tokens')}."
            )
        return replace(request, cap=min(cap, room))

    def _tightest(self, request: Request) -> str:
        """The setting that bounded the reply."""
        if request.likely_prompt_tokens + request.cap >= self.provider.context_tokens:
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
            name: Line(name, provider, database, on_charge)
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

    async def aclose(self) -> None:
        for line in self._lines.values():
            await line.aclose()
