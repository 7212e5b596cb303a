"""Reads an uploaded file."""

from temporalio import activity

from activities.workshop import Steps
from redraft.materials.reading import read_upload


class Reading(Steps):
    @activity.defn
    async def read_material(self, material_id: str) -> None:
        await read_upload(self.database, material_id)
