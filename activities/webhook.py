"""Tells the operator's receiver of one event."""

from temporalio import activity
from temporalio.exceptions import ApplicationError

from activities.workshop import Steps
from redraft.domain.errors import Unavailable
from redraft.domain.events import Event


class Webhooks(Steps):
    @activity.defn
    async def call_webhook(self, event: Event) -> None:
        # Most homes have no webhook, and need not wait for an HTTP client to load.
        from redraft.webhook import deliver

        settings = self.workshop.settings
        try:
            if not (settings.webhook_url and settings.webhook_secret):
                raise Unavailable("This worker has no REDRAFT_WEBHOOK_URL.")
            await deliver(settings.webhook_url, settings.webhook_secret, event)
        except Unavailable as error:
            raise ApplicationError(str(error), type=error.kind) from None
