import io
import json

import docx
import pptx
import pypandoc
import pytest

from redraft.errors import BadInput
from redraft.materials.formats import READERS
from redraft.materials.readers import pandoc
from redraft.materials.reading import read_material
from redraft.text import sentences
from tests.materials.course_files import epub, frame, open_document
from tests.materials.test_reading import pdf

LESSON = ["Water boils at 100 °C at sea level.", "A map’s legend explains its symbols.", "A purée is smooth."]


def read(name, source):
    return read_material(name, source if isinstance(source, bytes) else source.encode())


def lines(name, source):
    return [line for passage in read(name, source).passages for line in passage.text.splitlines()]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def lesson_as(ending, lesson):
    def each(pattern):
        return "".join(pattern.replace("@", line) for line in lesson)

    match ending:
        case ".pdf":
            return pdf([(50, 700 - 40 * n, line) for n, line in enumerate(lesson)])
        case ".docx":
            document = docx.Document()
            for line in lesson:
                document.add_paragraph(line)
            return saved(document)
        case ".pptx":
            deck = pptx.Presentation()
            deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "\n".join(lesson)
            return saved(deck)
        case ".odt":
            return open_document("text", each("<text:p>@</text:p>"))
        case ".odp":
            return open_document("presentation", f"<draw:page>{frame('outline', *lesson)}</draw:page>")
        case ".epub":
            return epub(each("<p>@</p>"))
        case ".rtf":
            return ("{\\rtf1\\ansi\r\n" + each("@\\par\r\n") + "}").encode("cp1252")
        case ".html" | ".htm":
            return each("<p>@</p>\r\n")
        case ".ipynb":
            return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": each("@\n\n")}]})
        case ".srt" | ".vtt":
            cues = "".join(
                f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{line}\n\n" for n, line in enumerate(lesson, 1)
            )
            return cues if ending == ".srt" else f"WEBVTT\n\n{cues.replace(',', '.')}"
    return each("@\r\n\r\n")


@pytest.mark.parametrize("ending", READERS)
def test_one_lesson_gives_the_same_sentences_in_every_format_and_with_any_spaces(ending):
    lesson = [LESSON[0].replace(" ", "\xa0"), LESSON[1].replace("legend ", "legend  "), LESSON[2]]
    found = lines(f"a{ending}", lesson_as(ending, lesson))
    assert [sentence for line in found for sentence in sentences(line)] == LESSON


def styled(**properties):
    return "".join(
        f'<style:style style:name="{name}"><style:text-properties {value}/></style:style>'
        for name, value in properties.items()
    )


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def test_an_opendocument_text_is_read_as_it_is_shown():
    styles = styled(
        up='style:text-position="super 58%"',
        cut='style:text-line-through-style="solid"',
        hid='text:display="none"',
        white='fo:color="#FFFFFF"',
    )
    styles += '<style:style style:name="heir" style:parent-style-name="hid"/>'
    body = (
        "<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>"
        '<text:h text:outline-level="1">Sets</text:h>'
        f"<text:p>There are 2{span('up', 'n')}<text:s/>{span('cut', 'no ')}"
        f"{span('heir', 'no ')}subsets &lt;b&gt;."
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Of a set.</text:p>"
        f"</text:note-body></text:note>{span('white', 'White.')}"
        "<office:annotation><text:p>Comment.</text:p></office:annotation></text:p>"
        '<text:section text:display="none"><text:p>Hidden.</text:p></text:section>'
        '<text:p>Half is <draw:frame><draw:object xlink:href="./f"/></draw:frame> of it.</text:p>'
    )
    formula = {"f/content.xml": "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"}
    (passage,) = read("a.odt", open_document("text", body, styles, **formula)).passages
    assert (passage.location, passage.text) == (
        "Sets",
        "There are 2^n subsets <b>.\nOf a set.\nHalf is $\\frac{1}{2}$ of it.",
    )


def test_an_opendocument_presentation_is_cited_by_slide():
    shown = (
        frame("title", "Levers")
        + frame("outline", "A lever turns", "A ramp rises")
        + frame("footer", "Term 1")
    )
    body = (
        f'<draw:page draw:style-name="off">{frame("outline", "Hidden.")}</draw:page>'
        f"<draw:page>{shown}<presentation:notes>{frame('notes', 'It is old.')}"
        "</presentation:notes></draw:page>"
    )
    material = read(
        "a.odp", open_document("presentation", body, styled(off='presentation:visibility="hidden"'))
    )
    assert [(each.page_number, each.location, each.text) for each in material.passages] == [
        (2, "slide 2", "Levers\nA lever turns\nA ramp rises"),
        (2, "slide 2, notes", "It is old."),
    ]
    assert material.warnings == ["Hidden in the presentation, and left out: slide 1."]


@pytest.mark.parametrize(
    ("fill", "beside", "shown"),
    [
        ('draw:fill="none"', "", False),
        ('draw:fill="solid" draw:fill-color="#ffffff"', "", False),
        ('draw:fill="solid" draw:fill-color="#003366"', "", True),
        ('draw:fill="none"', "<draw:frame><draw:image/></draw:frame>", True),
    ],
)
def test_white_text_on_a_slide_is_read_only_where_something_lies_behind_it(fill, beside, shown):
    text = frame(
        "outline", "A lever turns.", '<text:span text:style-name="white">It is made of ice.</text:span>'
    )
    body = f'<draw:page draw:style-name="page">{beside}{text}</draw:page>'
    deck = open_document("presentation", body, styled(white='fo:color="#ffffff"', page=fill))
    assert lines("a.odp", deck) == ["A lever turns.", "It is made of ice."][: 1 + shown]


def test_a_dash_before_a_number_stays_unless_it_is_the_bullet_of_a_list():
    assert lines("a.txt", "Order them.\n\n- 5 is less than 3.")[1] == "- 5 is less than 3."
    assert lines("a.txt", "Bring these:\n- 5 apples\n- some salt")[1:] == ["5 apples", "some salt"]


def test_an_epub_is_read_in_the_order_of_its_spine():
    mark = '<a epub:type="noteref" href="#n"><sup>2</sup></a><span epub:type="pagebreak">17</span>'
    material = read(
        "a.epub", epub('<img src="a.png"/>', f"<h1>One</h1><p>It is 10{mark} m.</p>", "<h1>Two</h1>So.")
    )
    assert material.title == "Book"
    assert [(each.location, each.text) for each in material.passages] == [
        ("One", "It is 10 m."),
        ("Two", "So."),
    ]


RTF = (
    r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}"
    r"{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset136 Ming;}}"
    r"{\colortbl;\red255\green255\blue255;}{\stylesheet{\s1 heading 1;}}{\header Term 1}"
    r"\pard\s1 Maps\par\pard %s\par}"
)


@pytest.mark.parametrize(
    ("source", "meant"),
    [
        (
            r"A map\u8217's key, a map\u8217\'92s key, a map\uc0\u8217 s key.",
            "A map’s key, a map’s key, a map’s key.",
        ),
        (r"\'cb\'f3\'ed\'e0 is {\f2 \'a4\'eb\'b3\\} \u-10179?\u-8704?.", "Луна is 月許 😀."),
        (r"It is 8 {\f1 m}m or 2{\super n} \{wide\}.", "It is 8 μm or 2^n {wide}."),
        (r"It has {\strike 1 }{\v 2 }{\deleted 3 }{\cf1 4 }\strike 5 \strike0 32 teeth.", "It has 32 teeth."),
        (r"It is 10{\super\chftn{\*\footnote\chftn\plain In 2020.}} m.", "It is 10 m.\nIn 2020."),
        (r"Add x{\dn2 i} and 10{\up6 3}.", "Add x_i and 10^3."),
        (
            r"\trowd\cellx2000\cellx3000\intbl a\cell b\cell\row"
            r"\trowd\cellx1000\cellx2000\cellx3000\intbl c\cell d\cell e\cell\row\pard",
            "a | | b\nc | d | e",
        ),
        (r'It is 8 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1}}m.', "It is 8 μm."),
        (r"{\listtext 3.\tab}\ls1 Stir it.{\*\annotation Why?}", "3. Stir it."),
        (r"It is {\mmath{\*\moMath x}} long. It is wide.", "It is wide."),
        (r'See {\field{\*\fldinst HYPERLINK "a"}{\fldrslt this}}{\pict\bin2 }}} page.', "See this page."),
    ],
)
def test_rtf_is_read_as_it_is_shown(source, meant):
    (passage,) = read("a.rtf", RTF % source).passages
    assert (passage.location, passage.text) == ("Maps", meant)


def test_latex_keeps_its_formulas_and_loses_what_is_not_printed():
    material = read(
        "a.tex",
        r"""\documentclass{beamer}\usepackage[latin1]{inputenc}\newcommand{\water}{\ce{H2O}}\begin{document}
        \begin{frame}{Café}
        \noindent {\bf Ice} is \water{} at 0\degree C.\footnote{At sea level.} % Comment.
        There are \phantom{no }$\binom{5}{2} % Comment.
        $ ways\iffalse{} not\fi. It is \mystery{not} hot. It is cold.
        \begin{multicols}{2}Steam rises.\end{multicols}
        \end{frame}\end{document}""".encode("latin-1"),
    )
    assert [(each.location, each.text) for each in material.passages] == [
        (
            "Café",
            "Ice is H2O at 0°C. There are $\\binom{5}{2}$ ways.\nIt is cold.\nAt sea level.\nSteam rises.",
        )
    ]
    assert r"\mystery" in material.warnings[0]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.tex", r"\input{@/own.tex} \include{own} \lstinputlisting{@/own.tex} \write18{touch @/ran}"),
        ("a.tex", r"\usepackage{own}\begin{document}\own" "\n\nIce is cold.\n" r"\end{document}"),
        ("a.qmd", "{{< include @/own.tex >}}\n\n```{python}\nopen('@/ran', 'w')\n```"),
        ("a.Rmd", "---\ninclude-before: '`\\input{own}`{=latex}'\nbibliography: own.tex\n---\n![](own.tex)"),
    ],
)
def test_a_source_reads_no_other_file_and_runs_nothing(name, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.tex").write_text("Private words.")
    (tmp_path / "own.sty").write_text(r"\newcommand{\own}{Private words.}")
    found = lines(name, source.replace("@", tmp_path.as_posix()) + "\n\nIce is cold.")
    assert "Ice is cold." in found
    assert "Private" not in "".join(found)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["a.Rmd", "a.qmd"])
def test_r_markdown_and_quarto_give_what_a_reader_would_see(name):
    material = read(
        name,
        '---\ntitle: "Data"\nauthor: Someone\n---\n\n'
        "It has 2^n^ sets[^1] [@key].<!-- No. --> It is `r n` long.\n\n"
        "```{r setup, include=FALSE}\nhidden()\n```\n\n```{r}\n#| label: a\nx <- `r 1`\n```\n\n"
        "::: {.content-hidden}\nHidden.\n:::\n\n[^1]: Or fewer.\n",
    )
    assert (material.title, material.passages[0].text) == (
        "Data",
        "It has 2^n sets.\nOr fewer.\n```\nx <- `r 1`\n```",
    )
    assert len(material.warnings) == 1


def test_a_long_table_in_latex_is_read():
    source = r"""\patchcmd\longtable{\par}{}{}{}\begin{document}\begin{longtable}{ll}
    Acid & pH \\ \endhead \endlastfoot Vinegar & 2.9 \\ \end{longtable}\end{document}"""
    assert lines("a.tex", source) == ["Acid | pH", "Vinegar | 2.9"]


def test_latex_that_a_converter_wrote_is_read():
    source = pypandoc.convert_text("3. Fill it.\n\n![A flask](a.png)", "latex", "markdown", ["--standalone"])
    assert lines("a.tex", source) == ["3. Fill it.", "A flask"]


def test_a_comment_in_latex_ends_at_any_line_end():
    assert lines("a.tex", "% Comment.\rIce is cold.") == ["Ice is cold."]


BINOMIAL = '<math><mo>(</mo><mfrac linethickness="0"><mn>5</mn><mn>2</mn></mfrac><mo>)</mo></math>'


@pytest.mark.parametrize(
    ("name", "source", "meant"),
    [
        ("a.tex", r"It has \sout{20} \st{21} \textcolor{white}{22} 32 teeth.", "It has 32 teeth."),
        ("a.qmd", "It has ~~20~~ [21]{.hidden} 32 teeth.", "It has 32 teeth."),
        (
            "a.epub",
            epub('It has <s>20</s> <b class="x">21</b> 32 teeth.', css=".x {display: none}"),
            "It has 32 teeth.",
        ),
        ("a.epub", epub(f"<p>It is {BINOMIAL}.</p>"), r"It is $\binom{5}{2}$."),
        (
            "a.odt",
            open_document(
                "text", f"<text:p>It is 8 {span('s', 'm')}m.</text:p>", styled(s='style:font-name="Symbol"')
            ),
            "It is 8 μm.",
        ),
    ],
    ids=lambda value: value[:6] if isinstance(value, str) else "",
)
def test_what_is_struck_hidden_or_drawn_otherwise_is_not_taken_at_its_word(name, source, meant):
    assert lines(name, source) == [meant]


BOX = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\ffres25\ffdefres%d}}}{\fldrslt}} Ice is %s.\par "
SLIDE = f"<draw:page>{frame('', '☑ Ice is cold.', '☐ Ice is hot.')}</draw:page>"
MARK = '<text:p><fieldmark type="FORMCHECKBOX"><param value="%s"/></fieldmark> Ice is %s.</text:p>'


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.rtf", RTF % (BOX % (1, "cold") + BOX % (0, "hot"))),
        ("a.odt", open_document("text", MARK % ("true", "cold") + MARK % ("false", "hot"))),
        (
            "a.odp",
            open_document("presentation", SLIDE),
        ),
        ("a.tex", r"\begin{itemize}\item[$\boxtimes$] Ice is cold.\item[$\square$] Ice is hot.\end{itemize}"),
        ("a.qmd", "- [x] Ice is cold.\n- [ ] Ice is hot."),
    ],
    ids=lambda value: value[:5] if isinstance(value, str) else "",
)
def test_a_statement_beside_an_empty_box_gets_no_question(name, source):
    assert [each.text for each in read(name, source).passages if each.teachable] == ["Ice is cold."]


LOCK = '<encryption><CipherReference URI="book/c%209.xhtml"/><encryption-data/></encryption>'


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.odt", open_document("presentation", ""), "Rename it to end in .odp"),
        ("a.odt", open_document("text", "<text:p>a</text:p>")[:-9], "damaged"),
        ("a.odt", open_document("text", "", **{"META-INF/manifest.xml": LOCK}), "password"),
        ("a.odp", open_document("presentation", "<draw:page/>" * 5001), "5,000"),
        ("a.epub", epub("a", **{"META-INF/encryption.xml": LOCK}), "DRM"),
        ("a.epub", "Plain words.", "true ending"),
        ("a.rtf", r"{\rtf1 Cut", "cut short"),
        ("a.rtf", r"{\rtf1 " + "{" * 300, "nested"),
        ("a.txt", r"{\rtf1 a}", "Rename it to end in .rtf"),
        ("a.tex", "\\begin{document}\n\\begin{itemize}\\item a\n\\end{document}", "expecting .end.itemize"),
        ("a.tex", "a" * 10_000_001, "10,000,000 characters"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(name, data, cause):
    with pytest.raises(BadInput, match=f"{name}.*{cause}"):
        read(name, data)


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MOST_MEGABYTES", 20, "memory"), ("MOST_SECONDS", 0.2, "long")]
)
def test_macros_that_multiply_end_at_a_limit(monkeypatch, limit, value, cause):
    monkeypatch.setattr(pandoc, limit, value)
    macros = "".join(
        rf"\def\{a}{{{(chr(92) + b + ' ') * 10}}}" for a, b in zip("ABCDEFG", "BCDEFGJ", strict=True)
    )
    with pytest.raises(BadInput, match=f"too complex.*{cause}"):
        read("a.tex", macros + r"\def\J{word }\A")


def test_latex_keeps_a_number_after_a_command_that_prints_nothing():
    assert lines("a.tex", "\\parskip 5pt\n\nThere are {\\ttfamily 12 apples}.") == ["There are 12 apples."]


def test_the_items_of_a_list_in_a_cell_stay_apart():
    page = "<table><tr><td>Frozen</td><td><ul><li>hail</li><li>snow</li></ul></td></tr></table>"
    assert lines("a.html", page) == ["Frozen | hail; snow"]
