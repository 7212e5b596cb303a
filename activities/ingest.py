"""Reads an uploaded file."""

import asyncio

from temporalio import activity

from activities.workshop import Steps
from redraft.domain.errors import BadInput
from redraft.materials.reading import read_material
from redraft.store.database import Database
from redraft.store.materials import drop_upload, find_upload, material_info, save_material


class Reading(Steps):
    @activity.defn
    async def read_material(self, material_id: str) -> None:
        await read_upload(self.database, material_id)


async def read_upload(database: Database, material_id: str) -> None:
    if waiting := await find_upload(database, material_id):
        try:
            await save_material(database, await asyncio.to_thread(read_material, *waiting))
        except BadInput:
            await drop_upload(database, material_id)
            raise
        await drop_upload(database, material_id)
    elif not await material_info(database, material_id):
        raise BadInput(
            f"This worker's store holds no upload {material_id}. Give it the same store, and try again."
        )
