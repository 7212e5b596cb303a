import base64
import io

import docx
import pptx
import pytest
from lxml import etree
from PIL import Image

from redraft.materials.figures import pdf
from redraft.materials.figures.finding import read_with_figures
from redraft.materials.figures.pictures import taken_in
from redraft.questions.evidence import figures_near
from tests.materials.figure_files import (
    BLUE,
    CAPTION,
    PROSE,
    RED,
    chamber,
    colours_in,
    lesson_pdf,
    photograph,
    picture,
)
from tests.materials.test_course_zip import zipped

ALT = "A boat in a chamber with both gates shut"


def in_pdf(data):
    return pdf.read_with_figures("a.pdf", data, lambda _: None)[1]


def figures_of(name, data):
    material, found = read_with_figures(name, data)
    near = figures_near(material.passages)
    return [(each.caption, each.alt_text, colours_in(found[at].data)) for at, each in near.items()]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("height", [500, 630], ids=["under", "over"])
@pytest.mark.parametrize(("draw", "labels"), [(chamber, "upper gates"), (photograph, "")])
def test_a_pdfs_figure_is_what_is_drawn_beside_its_caption(draw, labels, height):
    data = lesson_pdf(draw, [(150, height, CAPTION)])
    (found,) = in_pdf(data)

    assert (found.caption, found.labels) == (CAPTION, labels)
    assert found.box == pytest.approx((150, 520, 350, 620), abs=4)
    assert RED in colours_in(pdf.draw("a.pdf", data, lambda _: None, {"f": (1, found.box)})["f"])


def test_figures_side_by_side_are_kept_apart():
    def draw(page):
        page.rect(72, 520, 200, 100)
        page.rect(290, 520, 200, 100)

    found = in_pdf(lesson_pdf(draw, [(100, 500, "Figure 1. Empty."), (330, 490, "Figure 2. Full.")]))
    assert [round(each.box[0], -1) for each in found] == [70, 290]


def test_a_rule_across_the_page_and_a_paragraphs_last_line_stay_out():
    def draw(page):
        chamber(page)
        page.line(72, 505, 520, 505)
        page.drawString(150, 640, PROSE[0])
        page.drawString(150, 627, "So it goes.")

    (found,) = in_pdf(lesson_pdf(draw, [(150, 490, CAPTION)]))
    assert found.box == pytest.approx((150, 520, 350, 620), abs=4)


def test_a_drawing_with_no_caption_and_a_caption_with_no_drawing_are_no_figures():
    assert in_pdf(lesson_pdf(captions=[])) == in_pdf(lesson_pdf(lambda page: None)) == []


def test_a_word_picture_needs_a_caption_or_a_real_description_and_keeps_its_crop():
    document = docx.Document()

    def add(colour, alt_text="", size=(300, 200)):
        document.add_paragraph(PROSE[0])
        shape = document.add_picture(io.BytesIO(picture(size, colour)))._inline
        shape.docPr.set("descr", alt_text)
        return shape

    fill = add(RED).find(".//{*}blipFill")
    etree.SubElement(fill, "{http://schemas.openxmlformats.org/drawingml/2006/main}srcRect", r="50000")
    document.add_paragraph(CAPTION)
    add((0, 9, 0), ALT)
    for shade, junk in enumerate(
        ["", "lock.png", "Picture 3", "College logo", "A boat, automatically generated"]
    ):
        add((shade, 0, 0), junk)
    add(RED, "A small boat on water", (32, 32))
    add((0, 0, 9), "A picture that is hidden").docPr.set("hidden", "1")

    assert figures_of("a.docx", saved(document)) == [(CAPTION, "", {RED}), ("", ALT, {(0, 9, 0), BLUE})]


def test_a_picture_on_every_slide_or_on_a_hidden_one_is_no_figure():
    deck = pptx.Presentation()
    for number, line in enumerate(PROSE):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = line
        own = [(picture(colour=(number, 0, 0)), ALT)] if number > 1 else []
        for data, alt_text in [(picture(), "The crest of the college"), *own]:
            slide.shapes.add_picture(io.BytesIO(data), 0, 0, 900, 600)._element[0][0].set("descr", alt_text)
    slide._element.set("show", "0")
    material, _ = read_with_figures("a.pptx", saved(deck))

    near = {
        each.page_number: [at.alt_text for at in figures_near([each]).values()] for each in material.passages
    }
    assert near == {1: [], 2: [], 3: [ALT]}


def test_a_web_page_gives_only_the_pictures_that_it_holds(tmp_path):
    (other := tmp_path / "other.png").write_bytes(picture())
    held = f"data:image/png;base64,{base64.b64encode(picture()).decode()}"
    sources = [other, other.as_uri(), "data:image/png;base64,AAA", "data:image/svg+xml,<svg/>"]
    page = f"<p>{PROSE[0]}</p>" + "".join(f'<img src="{each}" alt="A boat in a lock">' for each in sources)
    page += f'<figure><img src="{held}" alt="{ALT}"><figcaption>A lock seen from above</figcaption></figure>'

    assert figures_of("a.html", page.encode()) == [("A lock seen from above", ALT, {RED, BLUE})]


def test_an_epub_and_an_open_document_give_their_pictures():
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b.opf"/></rootfiles>'
        "</container>",
        "b.opf": '<package><manifest><item id="c" href="t/c.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="c"/></spine></package>',
        "t/c.xhtml": f'<html><body><p>{PROSE[0]}</p><img src="../p.png" alt="{ALT}"/></body></html>',
        "p.png": picture(),
    }
    names = ("office", "text", "drawing", "svg-compatible")
    spaces = " ".join(f'xmlns:{each[0]}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in names)
    text = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f'<o:document-content {spaces} xmlns:x="http://www.w3.org/1999/xlink"><o:body><o:text>'
        f'<t:p>{PROSE[0]}</t:p><t:p><d:frame><d:image x:href="Pictures/p.png"/><s:desc>{ALT}</s:desc>'
        "</d:frame></t:p></o:text></o:body></o:document-content>",
        "Pictures/p.png": picture(),
    }
    assert figures_of("a.epub", zipped(book)) == figures_of("a.odt", zipped(text)) == [("", ALT, {RED, BLUE})]


def test_a_picture_is_encoded_anew_within_the_limits():
    wide = taken_in(picture((3200, 200), format="JPEG") + b"<script>")
    assert (Image.open(io.BytesIO(wide)).size, b"<script>" in wide) == ((1600, 100), False)
    Image.new("L", (8000, 4000)).save(photo := io.BytesIO(), "JPEG")
    assert Image.open(io.BytesIO(taken_in(photo.getvalue()))).size == (1600, 800)


def test_a_figure_that_cannot_be_used_is_named():
    Image.new("1", (6000, 6000)).save(huge := io.BytesIO(), "PNG")
    pictures = [huge.getvalue(), picture()[:200], picture(format="EPS"), b""]
    page = "".join(
        f'<p>{PROSE[at]}</p><img alt="{ALT} {at}" src="data:image/png;base64,{data.decode()}">'
        for at, data in enumerate(map(base64.b64encode, pictures))
    )

    material, found = read_with_figures("a.html", page.encode())

    [warning] = material.warnings
    assert not found
    assert f"“{ALT} 0” has too many pixels" in warning
    assert all(f"“{ALT} {at}” is damaged" in warning for at in (1, 2, 3))
