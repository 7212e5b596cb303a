import io
import json

import docx
import pytest

from redraft.materials.reading import read_material

OUTLINE = [(1, "Weather"), (2, "Common misconceptions"), (3, "Clouds"), (2, "Rain"), (3, "Drops")]
TEXT = "A cloud is a mass of smoke that rises from the ground."


def sections():
    return [f"{'#' * level} {heading}\n\n{TEXT}\n\n" for level, heading in OUTLINE]


def markdown():
    return "".join(sections()).encode()


def notebook():
    return json.dumps({"cells": [{"cell_type": "markdown", "source": each} for each in sections()]}).encode()


def web_page():
    return "".join(f"<h{level}>{heading}</h{level}><p>{TEXT}</p>" for level, heading in OUTLINE).encode()


def word():
    document, saved = docx.Document(), io.BytesIO()
    for level, heading in OUTLINE:
        document.add_heading(heading, level)
        document.add_paragraph(TEXT)
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "make"), [("a.md", markdown), ("a.ipynb", notebook), ("a.html", web_page), ("a.docx", word)]
)
def test_a_part_of_a_list_of_misconceptions_keeps_the_lists_heading(name, make):
    assert [passage.heading for passage in read_material(name, make()).passages] == [
        "Weather",
        "Common misconceptions",
        "Common misconceptions: Clouds",
        "Rain",
        "Drops",
    ]
