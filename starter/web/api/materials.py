"""Course material: uploading, listing and removing it, and its text, pages and figures."""

from fastapi import APIRouter, Depends, HTTPException, Response, UploadFile

from redraft.errors import NotFound
from redraft.materials.figures.queries import load_pictures
from redraft.materials.formats import is_course
from redraft.materials.material import MaterialAsRead, MaterialInfo
from redraft.materials.queries import load_material
from redraft.materials.readers.document import MAX_BYTES
from starter.client.material_pages import picture_of_page
from starter.web.api.parameters import Id, name_of
from starter.web.api.preconditions import can_work
from starter.web.api.site import UPLOAD_TOO_LARGE, SiteDep

_PNG = "image/png"

router = APIRouter(tags=["materials"])


@router.post("/materials", status_code=201, dependencies=[Depends(can_work)])
async def upload_material(site: SiteDep, file: UploadFile) -> MaterialInfo | list[MaterialInfo]:
    """Answers when the file has been read. The same bytes give the same material. A ZIP gives a list."""
    if (file.size or 0) > MAX_BYTES:
        raise HTTPException(413, UPLOAD_TOO_LARGE)
    if is_course(name_of(file)):
        return await site.redraft.upload_course(name_of(file), await file.read())
    return await site.redraft.upload(name_of(file), await file.read())


@router.get("/materials")
async def list_materials(site: SiteDep) -> list[MaterialInfo]:
    return await site.redraft.materials()


@router.delete("/materials/{material_id}")
async def remove_material(site: SiteDep, material_id: Id) -> MaterialInfo:
    """Jobs keep the passages that they used."""
    return await site.redraft.forget_by_id(material_id)


@router.get("/materials/{material_id}/text")
async def read_material(site: SiteDep, material_id: Id) -> MaterialAsRead:
    """Every passage in reading order, with the warnings about what was left out."""
    material = await load_material(site.database, material_id)
    return MaterialAsRead.model_validate(material, from_attributes=True)


@router.get(
    "/materials/{material_id}/pages/{number}",
    response_class=Response,
    responses={200: {"content": {_PNG: {}}}},
)
async def draw_page(site: SiteDep, material_id: Id, number: int) -> Response:
    """Pages count from 1."""
    return Response(await picture_of_page(site.database, material_id, number), media_type=_PNG)


@router.get(
    "/figures/{figure_id}",
    response_class=Response,
    responses={200: {"content": {_PNG: {}, "image/jpeg": {}}}},
)
async def get_figure(site: SiteDep, figure_id: Id) -> Response:
    """The picture that a question's `figure` names."""
    if not (picture := (await load_pictures(site.database, [figure_id])).get(figure_id)):
        raise NotFound(f"No figure has the id {figure_id!r}. `redraft read` lists those of a material.")
    return Response(picture.data, media_type=picture.media_type)
