"""Reaching Temporal: the cluster of `TEMPORAL_ADDRESS`, or else this home's embedded server."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from redraft.domain.errors import BadInput, Unavailable
from redraft.settings import Settings
from starter.embedded.launch import Launcher, Notify

# The SDK is imported late, so that the background process can start while it loads.
if TYPE_CHECKING:
    from temporalio.client import Client

CONNECT_SECONDS = 5


class Connection:
    def __init__(
        self, settings: Settings, notify: Notify, launcher: Launcher | None, client: "Client | None" = None
    ) -> None:
        """A process that hosts the worker gives its own `client`, and no launcher."""
        self.notify = notify
        self._settings = settings
        self._launcher = launcher
        self._client = client

    def warm_up(self) -> None:
        """Starts the background process, if one will be needed, without waiting for it."""
        if self._launcher:
            self._launcher.launch()

    async def client(self) -> "Client":
        """A client for the present host. One that has died is started again."""
        if not self._launcher:
            self._client = self._client or await connect_cluster(self._settings)
            return self._client
        self.warm_up()
        import temporalio.client  # noqa: F401

        address = await self._launcher.address()
        if not self._client or self._client.service_client.config.target_host != address:
            # Lazily, so that a host which dies just now fails one call and not the command.
            self._client = await connect_embedded(address, lazy=True)
        return self._client


@contextmanager
def open_connection(settings: Settings, notify: Notify, *, own_setup: bool = False) -> Iterator[Connection]:
    """Connects on first use. An embedded host stays up for as long as this is open.

    `own_setup` is for starting jobs: a background process with other settings is then replaced first.
    """
    if settings.temporal_address:
        yield Connection(settings, notify, None)
        return
    launcher = Launcher(settings, notify, own_setup=own_setup)
    with launcher.roster.claim(launcher.wish):
        yield Connection(settings, notify, launcher)


async def connect_embedded(address: str, *, lazy: bool = False) -> "Client":
    from temporalio.client import Client
    from temporalio.contrib.pydantic import pydantic_data_converter

    return await Client.connect(address, data_converter=pydantic_data_converter, lazy=lazy)


async def connect_cluster(settings: Settings) -> "Client":
    """Follows the SDK's own `TEMPORAL_*` variables and profiles."""
    from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
    from temporalio.client import Client
    from temporalio.contrib.pydantic import pydantic_data_converter
    from temporalio.envconfig import ClientConfig
    from temporalio.service import RPCError, RPCStatusCode

    address = settings.temporal_address or ""
    try:
        config = ClientConfig.load_client_connect_config()
        config["target_host"] = address
        async with asyncio.timeout(CONNECT_SECONDS):
            client = await Client.connect(**config, data_converter=pydantic_data_converter)
            await client.workflow_service.describe_namespace(
                DescribeNamespaceRequest(namespace=client.namespace)
            )
    except RPCError as error:
        setting = "TEMPORAL_NAMESPACE" if error.status is RPCStatusCode.NOT_FOUND else "TEMPORAL_API_KEY"
        raise Unavailable(f"Temporal at {address} says: {error.message} Check {setting}.") from error
    except (RuntimeError, TimeoutError, ValueError, OSError) as error:
        if isinstance(error, TimeoutError) or "Failed client connect" in str(error):
            raise Unavailable(
                f"Cannot connect to Temporal at {address}. Check TEMPORAL_ADDRESS and its TLS and key "
                "settings, or unset it to use the embedded server."
            ) from error
        raise BadInput(f"TEMPORAL_ADDRESS or another TEMPORAL_* setting is wrong: {error}") from error
    return client
