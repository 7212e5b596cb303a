import pytest
from lxml import html

from starter.web.pages.typeset import compared, quoted, typeset


def parsed(markup):
    return html.fragment_fromstring(str(markup), create_parent=True)


@pytest.mark.parametrize(
    "text", [r"$\frac{a}{b}$", r"So \(\frac{a}{b}\).", r"面積是$\frac{a}{b}$。", r"$$\frac ab$$"]
)
def test_a_formula_becomes_mathml(text):
    assert [each.text_content() for each in parsed(typeset(text)).find(".//math//mfrac")] == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "from $5-$6 or US$7",
        "5$ or 6$",
        "售價$5，特價$4",
        "$HOME/$USER",
        "a < b && <b>c</b> &amp;",
        r"$x^$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_prices_markup_and_broken_formulas_stay_as_typed(text):
    shown = parsed(typeset(text))

    assert (len(shown), shown.text) == (0, text)


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&lt;img src=x onerror=alert(1)&gt;}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x}",
        r"\class{primary}{x}",
        r'\color{" onclick="alert(1)}x',
        r"\unicode{x3C}b\unicode{x3E}",
    ],
)
def test_a_formula_brings_no_markup_link_or_style(latex):
    for element in parsed(typeset(rf"\({latex}\)")).iterdescendants():
        assert element.tag in {"math", "mrow", "mi", "mn", "mo", "mtext", "mstyle"}
        assert set(element.keys()) <= {"display", "stretchy"}


def test_a_quote_is_marked_amid_its_nearest_words():
    passage = "Far away. " * 40 + "Ice <melts> at $T=0$ degrees. " + "Far on. " * 40

    excerpt, whole = map(parsed, quoted(passage, "Ice <melts> at $T"))

    assert excerpt.find("mark").text_content() == whole.find("mark").text_content() == "Ice <melts> at T=0"
    assert len(excerpt.text_content()) < 400 < len(whole.text_content())


def test_a_quote_whose_passage_is_gone_stands_alone():
    assert quoted("", "Ice melts.") == ("<mark>Ice melts.</mark>", None)


def test_a_formula_that_changed_is_marked_whole():
    before, after = map(parsed, compared("Solve $x^2+1$ now", "Solve $y^2+3$ now"))

    assert [each.text_content() for each in before.findall("del")] == ["x2+1"]
    assert [each.text_content() for each in after.findall("ins")] == ["y2+3"]


def test_a_gap_within_a_formula_shows_as_a_box():
    assert parsed(typeset(r"$x^_____=\text{a_____b}$")).text_content() == "x□=a□b"
