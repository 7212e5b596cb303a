"""The client for programs without an event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import update_wrapper
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from starter.client.application import AsyncRedraft
from starter.client.connection import Connection
from starter.client.results import Observer

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncRedraft, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Redraft", P], T]:
    def call(self: "Redraft", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.complete(method(self.asynchronous, *args, **kwargs))

    update_wrapper(call, method)
    return call


class Redraft:
    """`AsyncRedraft`, with methods that block. Ctrl-C does what cancelling does there."""

    def __init__(
        self,
        observer: Observer | None = None,
        *,
        space: str | None = None,
        make_space: bool = True,
        identity: str | None = None,
        connection: Connection | None = None,
    ) -> None:
        self.asynchronous = AsyncRedraft(
            observer, space=space, make_space=make_space, identity=identity, connection=connection
        )
        self.settings = self.asynchronous.settings
        self._runner = asyncio.Runner()

    def __enter__(self) -> Self:
        try:
            self.complete(self.asynchronous.__aenter__())
        except BaseException:
            # Ctrl-C may come when the store is open already.
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self.complete(self.asynchronous.__aexit__())

    def complete(self, work: Coroutine[Any, Any, T]) -> T:
        return self._runner.run(work)

    run = _blocking(AsyncRedraft.run)
    run_each = _blocking(AsyncRedraft.run_each)
    start = _blocking(AsyncRedraft.start)
    prepare = _blocking(AsyncRedraft.prepare)
    estimate = _blocking(AsyncRedraft.estimate)
    show = _blocking(AsyncRedraft.show)
    list = _blocking(AsyncRedraft.list)
    cancel = _blocking(AsyncRedraft.cancel)
    feedback = _blocking(AsyncRedraft.feedback)
    edit = _blocking(AsyncRedraft.edit)
    approve = _blocking(AsyncRedraft.approve)
    reject = _blocking(AsyncRedraft.reject)
    take = _blocking(AsyncRedraft.take)
    send = _blocking(AsyncRedraft.send)
    act = _blocking(AsyncRedraft.act)
    reopen = _blocking(AsyncRedraft.reopen)
    import_ = _blocking(AsyncRedraft.import_)
    check = _blocking(AsyncRedraft.check)
    repair = _blocking(AsyncRedraft.repair)
    bank = _blocking(AsyncRedraft.bank)
    assemble = _blocking(AsyncRedraft.assemble)
    render = _blocking(AsyncRedraft.render)
    export = _blocking(AsyncRedraft.export)
    results = _blocking(AsyncRedraft.results)
    repair_flagged = _blocking(AsyncRedraft.repair_flagged)
    judge = _blocking(AsyncRedraft.judge)
    ingest = _blocking(AsyncRedraft.ingest)
    ingest_each = _blocking(AsyncRedraft.ingest_each)
    upload = _blocking(AsyncRedraft.upload)
    upload_course = _blocking(AsyncRedraft.upload_course)
    read = _blocking(AsyncRedraft.read)
    materials = _blocking(AsyncRedraft.materials)
    forget = _blocking(AsyncRedraft.forget)
    forget_by_id = _blocking(AsyncRedraft.forget_by_id)
    erase = _blocking(AsyncRedraft.erase)
    export_space = _blocking(AsyncRedraft.export_space)
    ideas = _blocking(AsyncRedraft.ideas)
    search = _blocking(AsyncRedraft.search)
