"""`redraft serve`, `worker` and `stop`."""

from typing import TYPE_CHECKING, Annotated

import typer

from starter.cli.output import Json, complete, notify, print_json, visible

if TYPE_CHECKING:
    from redraft.settings import Settings


def serve(
    temporal_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, metavar="PORT", help="Temporal's port. By default, last time's."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run Temporal, its Web UI and a worker until stopped."""
    from redraft.domain.errors import BadInput
    from redraft.logs import configure_logging
    from redraft.settings import load_settings
    from starter.embedded import host

    settings = load_settings()
    if settings.temporal_address and temporal_port:
        raise BadInput("--temporal-port is for the embedded server. Leave it out, or unset TEMPORAL_ADDRESS.")
    configure_logging()
    if settings.temporal_address:
        complete(_work(settings, as_json=as_json))
    else:
        complete(
            host.serve(
                settings,
                temporal_port,
                notify,
                lambda server: _announce(server.address, server.ui_url, as_json=as_json),
            )
        )


def worker(as_json: Json = False) -> None:
    """Run a worker for the cluster at TEMPORAL_ADDRESS."""
    from redraft.logs import configure_logging
    from redraft.settings import load_settings

    settings = load_settings()
    if not settings.temporal_address:
        notify("TEMPORAL_ADDRESS is not set, so this worker brings the embedded server, as `serve` does.")
        serve(as_json=as_json)
        return
    configure_logging()
    complete(_work(settings, as_json=as_json))


def stop(as_json: Json = False) -> None:
    """Stop this home's background process."""
    from redraft.settings import load_settings
    from starter.embedded.launch import stop_background

    stopped = stop_background(load_settings().home)
    if as_json:
        print_json({"stopped": stopped})
    elif stopped:
        print("Stopped. A job that was running goes on with `redraft show JOB --wait`.")
    else:
        print("No background process was running.")


async def _work(settings: "Settings", *, as_json: bool) -> None:
    from redraft.store.database import open_database
    from starter.connection import connect_cluster
    from starter.signals import stop_requests

    client = await connect_cluster(settings)

    from starter.schedule import daily_learning
    from worker import running_worker

    stopping = stop_requests()
    async with (
        open_database(settings.home) as database,
        running_worker(client, settings, database),
        daily_learning(client),
    ):
        _announce(client.service_client.config.target_host, None, as_json=as_json)
        await stopping.wait()


def _announce(address: str, ui_url: str | None, *, as_json: bool) -> None:
    if as_json:
        print_json({"temporal_address": address, "temporal_ui": ui_url})
        return
    lines = [f"Temporal:        {address}", ui_url and f"Temporal Web UI: {ui_url}", "Press Ctrl-C to stop."]
    print(visible("\n".join(filter(None, lines))), flush=True)
