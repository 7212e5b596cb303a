import hashlib

import pytest

from activities.operations import read_upload
from redraft.bank.editions import load_editions, note_materials
from redraft.errors import BadInput
from redraft.materials.ingest import files_in, readings_of, upload
from redraft.materials.queries import list_materials, load_material, save_material, save_upload
from redraft.materials.reading import read_material
from tests.classroom import ingest_file
from tests.materials.pdfs import show, written


async def test_the_same_bytes_are_one_material(database, tmp_path):
    for name in ("first.txt", "copy.txt"):
        (tmp_path / name).write_text("Salt melts ice.")
    info = await ingest_file(database, tmp_path / "first.txt")
    assert (await ingest_file(database, tmp_path / "copy.txt")).material_id == info.material_id
    assert (await load_material(database, info.material_id)).passages[0].text == "Salt melts ice."


@pytest.mark.parametrize(("heading", "title"), [("", "week2"), ("# Salt\n\n", "Salt")])
async def test_a_renamed_file_goes_by_its_new_name(database, heading, title):
    data = f"{heading}Salt melts ice.".encode()
    await read_upload(database, material_id := await upload(database, "week1.md", data))
    await note_materials(database)

    await upload(database, "week2.md", data)

    material = await load_material(database, material_id)
    assert (material.file_name, material.title, material.passages[0].material_title) == (
        "week2.md",
        title,
        title,
    )
    assert (await load_editions(database)).named("week2.md") == [material_id]


POWER = written(show(40, 200, "It is 2") + show(82, 204, "n", 7) + show(92, 200, "wide."))
EARLIER_ID = f"m-{hashlib.sha256(POWER).hexdigest()[:16]}"


async def test_a_pdf_that_an_earlier_release_read_is_kept_and_read_afresh(database, tmp_path):
    earlier = read_material("a.txt", b"It is 2n wide.", EARLIER_ID)
    await save_material(database, earlier)
    (tmp_path / "a.pdf").write_bytes(POWER)
    info = await ingest_file(database, tmp_path / "a.pdf")
    assert (await load_material(database, info.material_id)).passages[0].text == "It is 2^n wide."
    assert await load_material(database, EARLIER_ID) == earlier


async def test_any_file_is_read_afresh_and_names_both_of_its_readings(database, tmp_path):
    data = b"Salt melts ice."
    earlier = read_material("a.txt", data, f"m-{hashlib.sha256(data).hexdigest()[:16]}")
    await save_material(database, earlier)
    (tmp_path / "a.txt").write_bytes(data)
    info = await ingest_file(database, tmp_path / "a.txt")
    assert len(await list_materials(database)) == 2
    assert await readings_of(database, tmp_path / "a.txt") == [info.material_id, earlier.material_id]


async def test_an_upload_that_an_earlier_release_left_keeps_its_id(database):
    await save_upload(database, EARLIER_ID, "a.pdf", POWER)
    await read_upload(database, EARLIER_ID)
    assert (await load_material(database, EARLIER_ID)).passages[0].id == f"{EARLIER_ID}:0"


async def test_missing_and_oversized_files_are_refused(database, tmp_path):
    path = tmp_path / "book.pdf"
    with pytest.raises(BadInput, match="Cannot read"):
        await ingest_file(database, path)
    with path.open("wb") as file:
        file.truncate(201 * 2**20)
    with pytest.raises(BadInput, match="200 MB"):
        await ingest_file(database, path)


def test_a_folder_gives_its_readable_files_in_natural_order_and_names_the_others(tmp_path):
    names = ["week10.md", "Week2.PDF", "sub/photo.png", "Makefile", ".hidden.md", "Thumbs.db", "~$a.docx"]
    for name in (*names, ".git/a.md", "__MACOSX/b.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "linked").symlink_to("sub")
    assert files_in(tmp_path).others == ["linked", "Makefile", "sub/photo.png"]
    assert [file.path.name for file in files_in(tmp_path).files] == ["Week2.PDF", "week10.md"]
