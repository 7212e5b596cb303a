"""The SDK's metrics, and the log lines of its Rust core, for a process that runs until it is stopped."""

import logging

from temporalio.runtime import (
    LogForwardingConfig,
    LoggingConfig,
    PrometheusConfig,
    Runtime,
    TelemetryConfig,
)

from redraft.domain.errors import BadInput


def start_telemetry(metrics_address: str | None) -> None:
    """Comes before the first client, which takes the runtime that it finds."""
    forwarding = LogForwardingConfig(logging.getLogger("temporalio"))
    metrics = metrics_address and PrometheusConfig(
        metrics_address, counters_total_suffix=True, unit_suffix=True, durations_as_seconds=True
    )
    telemetry = TelemetryConfig(
        logging=LoggingConfig(LoggingConfig.default.filter, forwarding), metrics=metrics or None
    )
    try:
        Runtime.set_default(Runtime(telemetry=telemetry))
    except ValueError as error:
        raise BadInput(
            f"Cannot serve metrics ({error}). Set REDRAFT_METRICS_ADDRESS to a free IP:PORT, as 0.0.0.0:9464."
        ) from None
