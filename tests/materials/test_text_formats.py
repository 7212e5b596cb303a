import json

import pytest

from redraft.errors import BadInput
from redraft.materials.reading import read_material

CELLS = [
    {"cell_type": "code", "source": ["x = 1\n", "y = 2"], "outputs": [{"text": "noise"}]},
    {"cell_type": "markdown", "source": "# Cells"},
    {"cell_type": "markdown", "source": ["Cells *divide*."]},
]
SAMPLES = {
    "html": (
        "<!DOCTYPE html>\n<nav>Home</nav><h1>Cells</h1>\n<p>Cells <b>div</b>ide\n10<sup>3</sup> times.</p>"
        "<aside>Sign up</aside><table><tr><td>a<td>b</table><pre>if x:\n  y</pre><script>z</script>"
        "<p><math><mfrac><mi>a</mi><mn>2</mn></mfrac></math> <math alttext='\\pi'><mi>π</mi></math></p>",
        [("Cells", "Cells divide 10^3 times.\na | b\n```\nif x:\n  y\n```\n$\\frac{a}{2}$ $\\pi$")],
    ),
    "ipynb": (
        json.dumps({"cells": CELLS}, indent=1),
        [("cell 1", "```\nx = 1\ny = 2\n```"), ("Cells", "Cells divide.")],
    ),
    "srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n(music)\n\n"
        "2\n00:01:05,000 --> 00:01:06,000\n- <i>Cells</i> divide\n\n"
        "3\n00:01:06,000 --> 00:01:08,000\nwhen a < b.\n",
        [("1:05", "Cells divide when a < b.")],
    ),
    "vtt": (
        "WEBVTT\n\nNOTE unseen\n\n01:00:01.000 --> 01:00:02.000 align:start\n \n"
        "Cells<01:00:01.500><c> grow</c>\n\n01:00:02.000 --> 01:00:03.000\nCells grow\n&amp; divide.\n",
        [("1:00:01", "Cells grow & divide.")],
    ),
}


def cited(name, data):
    return [(passage.location, passage.text) for passage in read_material(name, data).passages]


@pytest.mark.parametrize("ending", SAMPLES)
def test_a_text_format_reads_the_same_however_it_was_saved(ending):
    text, expected = SAMPLES[ending]
    assert cited(f"a.{ending}", text.encode()) == expected
    assert cited(f"第 1 週.{ending.upper()}", text.replace("\n", "\r\n").encode("utf-8-sig")) == expected


@pytest.mark.parametrize("ending", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_its_mark_is_read(ending, encoding):
    text, expected = SAMPLES[ending]
    assert cited(f"a.{ending}", f"\ufeff{text}".encode(encoding)) == expected


def test_spaces_at_the_ends_of_a_cues_lines_change_nothing():
    text, expected = SAMPLES["srt"]
    assert cited("a.srt", text.replace("\n", "  \n").encode()) == expected


@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "a.ipynb"])
def test_prose_with_another_ending_is_refused(name):
    with pytest.raises(BadInput, match=f"{name} is damaged or is not"):
        read_material(name, b"Cells divide.")


def test_subtitles_are_cut_between_sentences_and_cited_by_their_start():
    cues = (
        f"00:{n:02}.000 --> 00:{n:02}.900\n" + ("in two." if n % 2 else f"Cell {n} divides")
        for n in range(60)
    )
    passages = cited("a.vtt", "\n\n".join(["WEBVTT", *cues]).encode())
    assert len(passages) > 1
    assert all(text.startswith(f"Cell {int(time[2:])} ") and text.endswith(".") for time, text in passages)


def test_the_heading_of_a_box_ends_with_it_and_an_exercise_is_marked():
    page = "<main><h1>Cells</h1><div class='card quiz'><h3>Try</h3><p>Count.</p></div><p>They grow.</main>"
    passages = read_material("a.html", page.encode()).passages
    assert [(one.location, one.exercise) for one in passages] == [("Try", True), ("Cells", False)]


def test_an_empty_cell_of_a_markdown_table_keeps_its_column():
    table = b"| Metal | Rusts | Melts at |\n|---|---|---|\n| Gold | | 1064 |\n"

    [passage] = read_material("metals.md", table).passages

    assert [cell.strip() for cell in passage.text.splitlines()[1].split("|")] == ["Gold", "", "1064"]
