"""Materials in the store. Their ids come from their bytes, so a row is written once."""

from datetime import datetime

import sqlalchemy as sa

from redraft.errors import NotFound
from redraft.materials.material import Material, MaterialInfo
from redraft.materials.transcripts import Transcript, with_pages_read, with_transcripts
from redraft.store.database import Database
from redraft.store.tables import (
    bank_materials,
    embeddings,
    figures,
    ideas,
    material_files,
    materials,
    transcriptions,
    uploads,
)


def forget_embeddings(material_id: str) -> sa.Delete:
    return embeddings.delete().where(embeddings.c.material_id == material_id)


async def save_material(database: Database, material: Material) -> None:
    info = material.model_dump(mode="json")
    passages = info.pop("passages")
    await database.write(
        database.insert_new(materials, id=material.material_id, info=info, passages=passages)
    )


async def load_material(database: Database, material_id: str) -> Material:
    rows = await database.rows(sa.select(materials).where(materials.c.id == material_id))
    if not rows:
        raise NotFound(f"No material has the id {material_id!r}. Upload or ingest its file first.")
    material = Material(**rows[0]["info"], passages=rows[0]["passages"])
    if not material.unread_pages:
        return material
    rows = await database.rows(sa.select(transcriptions).where(transcriptions.c.material_id == material_id))
    return with_transcripts(material, {row["page"]: Transcript(**row["body"]) for row in rows})


async def material_info(database: Database, material_id: str) -> MaterialInfo | None:
    info = await database.value(materials.c.info, material_id)
    return await _as_it_stands(database, MaterialInfo(**info)) if info else None


async def list_materials(database: Database) -> list[MaterialInfo]:
    rows = await database.rows(sa.select(materials.c.info).order_by(materials.c.created_at, materials.c.id))
    return [await _as_it_stands(database, MaterialInfo(**row["info"])) for row in rows]


async def _as_it_stands(database: Database, info: MaterialInfo) -> MaterialInfo:
    return with_pages_read(
        info, await transcribed_pages(database, info.material_id) if info.unread_pages else ()
    )


async def transcribed_pages(database: Database, material_id: str) -> set[int]:
    query = sa.select(transcriptions.c.page).where(transcriptions.c.material_id == material_id)
    return {row["page"] for row in await database.rows(query)}


async def save_transcript(database: Database, material_id: str, page: int, transcript: Transcript) -> None:
    """The first of a page stands, since jobs may quote it. A forgotten material gets none."""
    if await has_pdf(database, material_id):
        body = transcript.model_dump(mode="json")
        await database.write(
            database.insert_new(transcriptions, material_id=material_id, page=page, body=body)
        )


async def save_language(database: Database, material_id: str, language: str) -> None:
    """For a material that had no text until it was transcribed."""
    if info := await database.value(materials.c.info, material_id):
        own = materials.update().where(materials.c.id == material_id)
        await database.write(own.values(info=info | {"language": language}))


async def rename_material(database: Database, material_id: str, file_name: str, title: str) -> None:
    names = {"file_name": file_name, "title": title}
    for row in await database.rows(sa.select(materials).where(materials.c.id == material_id)):
        passages = [passage | {"material_title": title} for passage in row["passages"]]
        own = materials.update().where(materials.c.id == material_id)
        await database.write(
            own.values(info=row["info"] | names, passages=passages),
            bank_materials.update().where(bank_materials.c.id == material_id).values(names),
        )


async def times_added(database: Database) -> dict[str, datetime]:
    rows = await database.rows(sa.select(materials.c.id, materials.c.created_at))
    return {row["id"]: row["created_at"] for row in rows}


async def forget_material(database: Database, material_id: str) -> MaterialInfo:
    if not (info := await material_info(database, material_id)):
        raise NotFound(f"No material has the id {material_id!r}. `redraft materials` lists them.")
    await database.write(
        sa.delete(ideas).where(ideas.c.material_id == material_id),
        forget_embeddings(material_id),
        sa.delete(figures).where(figures.c.material_id == material_id),
        sa.delete(transcriptions).where(transcriptions.c.material_id == material_id),
        sa.delete(material_files).where(material_files.c.id == material_id),
        sa.delete(materials).where(materials.c.id == material_id),
    )
    return info


async def save_pdf(database: Database, material_id: str, data: bytes) -> None:
    if not await has_pdf(database, material_id):
        await database.write(database.insert_new(material_files, id=material_id, data=data))


async def has_pdf(database: Database, material_id: str) -> bool:
    return bool(await database.value(material_files.c.id, material_id))


async def stored_pdf(database: Database, material_id: str) -> bytes | None:
    data: bytes | None = await database.value(material_files.c.data, material_id)
    return data


async def save_upload(database: Database, material_id: str, name: str, data: bytes) -> None:
    await database.write(database.upsert(uploads, id=material_id, name=name, data=data))


async def find_upload(database: Database, material_id: str) -> tuple[str, bytes] | None:
    rows = await database.rows(sa.select(uploads).where(uploads.c.id == material_id))
    return (rows[0]["name"], rows[0]["data"]) if rows else None


async def drop_upload(database: Database, material_id: str) -> None:
    await database.write(sa.delete(uploads).where(uploads.c.id == material_id))
