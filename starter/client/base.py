"""What all of the client's methods work with: the settings, one space's store, Temporal, and the caller."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, AsyncExitStack, nullcontext
from functools import partial
from typing import Self

from redraft.errors import BadInput
from redraft.home import is_read_only
from redraft.identity import Actor, local_identity
from redraft.jobs.request import JobRequest
from redraft.review.document import JobDocument
from redraft.review.document_queries import job_document
from redraft.settings.loading import load_settings
from redraft.spaces import checked_space
from redraft.store.database import Database, open_database
from starter.client.connection import Connection, open_connection
from starter.client.results import Observer

File = str | os.PathLike[str]
Files = File | Sequence[File]


class BaseClient:
    """Has the command line's settings. A process with a connection and a store of its own passes them in.

    `identity` is who was proved to call. Unless the store is passed in, it defaults to the system account.
    A caller who is `in_person`, as in a browser, cannot approve as another `user_id`.
    Without `make_space`, a space that was never used is NotFound.
    """

    def __init__(
        self,
        observer: Observer | None = None,
        *,
        space: str | None = None,
        make_space: bool = True,
        identity: str | None = None,
        in_person: bool = False,
        connection: Connection | None = None,
        database: Database | None = None,
    ) -> None:
        self.settings = connection.settings if connection else load_settings()
        # A server's settings name its own space, which need not be the caller's.
        if (space := database.space if database else space) is not None:
            self.settings = self.settings.model_copy(update={"space": checked_space(space)})
        self.identity = identity or (None if database else local_identity())
        self.observer = observer or Observer()
        self._in_person, self._make_space = in_person, make_space
        self._connection, self._database = connection, database
        if self.settings.temporal_address and not connection:
            self._connection = Connection(self.settings, self.observer.notify, None)
        self._opened = AsyncExitStack()
        # A server's reads come from the store alone, and never wait for a worker.
        self._settles = database is None

    async def __aenter__(self) -> Self:
        opening = open_database(self.settings, make_space=self._make_space)
        self._database = await self._opened.enter_async_context(opening)
        if self._database.is_new:
            self.observer.notify(f"Made the new space {self.space}.")
        return self

    async def __aexit__(self, *_: object) -> None:
        self._database = None
        await self._opened.aclose()

    @property
    def database(self) -> Database:
        if not self._database:
            raise BadInput("The client is not open. Use it in a `with` block, or `async with`.")
        return self._database

    @property
    def space(self) -> str:
        return self.database.space

    def connect(self, *, own_setup: bool = False) -> AbstractContextManager[Connection]:
        """For one call, so that an idle client keeps no background process from ending or restarting."""
        if self._connection:
            return nullcontext(self._connection)
        return open_connection(self.settings, self.observer.notify, own_setup=own_setup)

    def actor(self, user_id: str | None = None) -> Actor:
        return Actor(self.identity, user_id, self._in_person)

    async def resolve(self, materials: Files, *, own_setup: bool) -> tuple[list[str], list[str]]:
        """Reads the files that a person named. Gives their ids, and warnings about those left out."""
        from starter.client.materials import resolve_materials

        with self.connect(own_setup=own_setup) as connection, self.observer.reading() as on_file:
            return await resolve_materials(connection, self.database, names_of(materials), on_file)

    async def prepare(
        self, request: JobRequest, materials: Files | None = None, *, repeat: bool = False
    ) -> JobRequest:
        """Checks a request, fills in this side's settings, and reads the `materials` that it is to use.

        A `repeat` gets its job even if the material has been forgotten since.
        """
        from starter.client.preparing import prepare

        resolve = None if materials is None else partial(self.resolve, materials, own_setup=True)
        return await prepare(self.settings, self.database, request, resolve, repeat=repeat)

    async def run_prepared(self, job_id: str, request: JobRequest, *, detach: bool = False) -> JobDocument:
        from starter.client.jobs import run_job

        with (
            self.connect(own_setup=True) as connection,
            self.observer.following(self.database) as on_progress,
        ):
            actor = self.actor(request.user_id)
            await run_job(connection, self.database, job_id, request, on_progress, detach=detach, actor=actor)
        return await job_document(self.database, job_id)

    async def _settle(self, overdue: list[str]) -> None:
        if overdue and self._settles and not is_read_only(self.settings.home):
            from starter.client.jobs import settle_overdue

            with self.connect() as connection:
                await settle_overdue(connection, self.database, overdue)


def names_of(given: Files) -> list[str]:
    """One name or several, each once."""
    names = [given] if isinstance(given, str | os.PathLike) else given
    return list(dict.fromkeys(os.fspath(name) for name in names))
