import io
import zipfile
from contextlib import closing

import docx
import pypdfium2
import pytest

from redraft.exchange.export import Format, export
from redraft.exchange.export.lms_text import as_html, paragraphs
from redraft.languages.direction import is_right_to_left
from tests.exchange.export.jobs import job, question

STEM = "DNA (الحمض النووي) يوجد في أي جزء من الخلية عند `f(x);`؟"
ARABIC = job([question(STEM, ["النواة.", "الغشاء", "ATP", "الجدار"])], title="الخلية", language="ar")


def bare(text):
    return text.replace("\u200e", "").replace("\u200f", "")


def test_a_pdf_starts_its_questions_at_the_right():
    with closing(pypdfium2.PdfDocument(export([ARABIC], Format.PDF).data)) as document:
        text = document[0].get_textpage()
        place, _ = text.search("ATP").get_next()
        assert text.get_charbox(place)[0] > document[0].get_width() * 0.7


def test_a_tag_tells_its_direction():
    tags = ["ar", "he", "fa-IR", "ur", "az-Arab", "de", "az", "zh-TW", "qqq", ""]
    assert [tag for tag in tags if is_right_to_left(tag)] == tags[:5]


def test_an_lms_gets_the_direction_of_most_of_the_words():
    assert paragraphs([STEM]).startswith('<p dir="rtl"')
    assert '<span dir="ltr"><code>' in paragraphs([STEM])
    assert as_html("النواة.").startswith('<span dir="rtl">')
    assert "dir=" not in paragraphs(["What does كتاب mean?"])


def test_word_marks_paragraphs_and_only_the_runs_that_are_arabic():
    document = docx.Document(io.BytesIO(export([ARABIC], Format.DOCX).data))
    assert document.styles["Normal"].element.xpath("w:pPr/w:bidi")
    stem = next(each for each in document.paragraphs if "DNA" in each.text)
    assert bare(stem.text) == f"1.\t(1 point) {STEM.replace('`', '')}"
    assert [bare(run.text) for run in stem.runs if not run.font.rtl] == ["(1 point) ", "DNA", "f(x);"]


@pytest.mark.parametrize("text", ["Why?", "What does كتاب mean?"])
def test_an_english_paper_is_not_turned(text):
    with zipfile.ZipFile(io.BytesIO(export([job([question(text, answer="So")])], Format.DOCX).data)) as file:
        assert b"<w:bidi/>" not in file.read("word/styles.xml")
        assert (b"<w:rtl/>" in file.read("word/document.xml")) is not text.isascii()


@pytest.mark.parametrize(
    ("language", "heading"),
    [("de-AT", "Einfachauswahl"), ("es", "Opción múltiple"), ("it", "Multiple choice")],
)
def test_a_paper_has_its_languages_words_or_else_english(language, heading):
    exam = job([question("DNA?", ["1", "2"])], language=language)
    paper = docx.Document(io.BytesIO(export([exam], Format.DOCX).data))
    assert any(heading in paragraph.text for paragraph in paper.paragraphs)
