"""How a command opens the client. The imports come late, so that `--help` is quick."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from starter.cli.output import Result

if TYPE_CHECKING:
    from redraft.store.database import Database
    from starter.client.blocking import Redraft
    from starter.client.connection import Connection

OWN_PROCESS = object()
"""The context's `obj` where the process is the command's alone, and no other program called `main`."""


@contextmanager
def client(
    connection: "Connection | None" = None, *, make_space: bool = False, goes_on: str = ""
) -> "Iterator[Redraft]":
    """The client, showing its progress on standard error. Reading or removing makes no space.

    `goes_on` tells, after Ctrl-C, of the work that it does not stop.
    """
    from starter.cli.progress import Terminal
    from starter.client.blocking import Redraft

    try:
        with Redraft(Terminal(), make_space=make_space, connection=connection) as redraft:
            yield redraft
    except KeyboardInterrupt:
        raise typer.Abort(goes_on) from None


def from_store(
    query: "Callable[[Database], Coroutine[Any, Any, Result]]", *, make_space: bool = False
) -> Result:
    with client(make_space=make_space) as redraft:
        return redraft.complete(query(redraft.asynchronous.database))
