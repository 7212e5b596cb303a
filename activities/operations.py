"""The activities that are a whole workflow each: ingest, learning, retention, the checkup and a webhook."""

import asyncio
from datetime import datetime

from temporalio import activity
from temporalio.exceptions import ApplicationError

from activities.base import Activities
from activities.messages import operations as messages
from redraft.errors import BadInput, Unavailable
from redraft.materials.figures.finding import read_and_store
from redraft.materials.formats import is_pdf
from redraft.materials.material import SET_VISION
from redraft.materials.queries import drop_upload, find_upload, material_info, save_material, save_pdf
from redraft.review.events import Event
from redraft.review.learning.queries import clearings, load_patterns, replace_patterns
from redraft.store.database import Database


class OperationActivities(Activities):
    @messages.READ_MATERIAL.defn
    async def read_material(self, material_id: str) -> None:
        await read_upload(self.database, material_id, has_vision=bool(self.settings.vision_provider))

    @messages.LEARN_PATTERNS.defn
    async def learn_patterns(self, run: messages.LearnPatternsInput) -> messages.LearnPatternsResult:
        from redraft.review.learning.history import load_reviews
        from redraft.review.learning.learner import learn

        found = messages.LearnPatternsResult(reviews=0, patterns=0)
        for space in await self.database.every_space():
            cleared = await clearings(space)
            earlier = await load_patterns(space)
            reviews = await load_reviews(space)
            patterns = await asyncio.to_thread(learn, reviews, earlier, cleared, run.at)
            await replace_patterns(space, patterns)
            found.reviews += len(reviews)
            found.patterns += len(patterns)
        return found

    @messages.ERASE_EXPIRED.defn
    async def erase_expired(self, now: datetime) -> int:
        """Returns how many jobs and materials went. A history must not name them."""
        from activities.erasing import erase_expired

        count = 0
        for space in await self.database.every_space():
            erasure = await erase_expired(activity.client(), space, self.settings.retention_days, now)
            count += len(erasure.owners) + len(erasure.materials)
        return count

    @messages.ANSWER_CHECKUP.defn
    async def answer_checkup(self, token_id: str) -> messages.AnswerCheckupResult:
        """The doctor has left an upload of this id in its own store."""
        return messages.AnswerCheckupResult(
            worker=activity.client().identity,
            same_store=bool(await find_upload(self.database, token_id)),
            providers=list(self.settings.all_providers),
        )

    @messages.CALL_WEBHOOK.defn
    async def call_webhook(self, event: Event) -> None:
        # Most homes have no webhook, and need not wait for an HTTP client to load.
        from redraft.review.webhook import deliver

        settings = self.settings
        try:
            if not (settings.webhook_url and settings.webhook_secret):
                raise Unavailable("This worker has no REDRAFT_WEBHOOK_URL.")
            await deliver(settings.webhook_url, settings.webhook_secret, event)
        except Unavailable as error:
            raise ApplicationError(str(error), type=error.kind) from None


async def read_upload(database: Database, material_id: str, *, has_vision: bool = False) -> None:
    if waiting := await find_upload(database, material_id):
        try:
            material = await read_and_store(database, *waiting, material_id)
            if not (material.passages or has_vision):
                raise BadInput(
                    " ".join([f"{waiting[0]} holds no readable text.", *material.warnings, SET_VISION])
                )
            await save_material(database, material)
        except BadInput:
            await drop_upload(database, material_id)
            raise
        if is_pdf(waiting[0]):
            await save_pdf(database, material_id, waiting[1])
        await drop_upload(database, material_id)
    elif not await material_info(database, material_id):
        raise BadInput(
            f"This worker's store holds no upload {material_id}. Give it the same store, and try again."
        )
