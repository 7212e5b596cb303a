"""Waiting for a store that has gone away, where no Temporal retry would do it."""

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_exponential

from redraft.domain.errors import StoreDown

PATIENCE = stop_after_delay(120)

outlasting_outage = retry(
    retry=retry_if_exception_type(StoreDown),
    wait=wait_exponential(multiplier=0.1, max=2),
    stop=PATIENCE,
    reraise=True,
)
