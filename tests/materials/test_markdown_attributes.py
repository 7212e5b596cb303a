import pytest

from redraft.materials.reading import read_material


def read(text):
    return read_material("a.md", text.encode()).passages


@pytest.mark.parametrize(
    "text",
    [
        "Water boils when heated.\n{: .note}",
        "{:.note #boil}\nWater boils when heated.",
        "* Water boils when heated.\n{:toc}",
        'Water *boils*{: style="color: red" .term} when heated.',
        "Water [boils](https://example.org){:target='_blank'} when heated.",
        "[Water [boils]{.term} when heated.](https://example.org)",
        "#\u00a0Heat {#heat}\nWater boils when heated.",
        "Water [*boils*]{.smallcaps} when heated.",
        "Water boils when heated.\n\n![A pot](pot.png){width=50%}",
        "::: {#boil .callout-note}\nWater boils when heated.\n:::",
        "Water boils when heated.\n\n{: .challenge}",
        "Water boils when heated.\n^",
        '<div markdown="1">\n\n<table>\n</table>\nWater *boils*{: .term} when heated.\n</div>',
        '<div markdown="1">\nWater *boils*{: .term} when heated.\n</div>',
        '<div markdown="1">\n<div>\n</div>\n![A pot](pot.png){: #pot}\n\nWater boils when heated.\n</div>',
        '<div markdown="1">\n<!--\n</div>\nA note.\n-->\nWater boils when heated.\n</div>',
    ],
)
def test_an_attribute_list_is_not_text(text):
    assert [passage.text for passage in read(text)] == ["Water boils when heated."]


@pytest.mark.parametrize("attributes", ["{#heat .unnumbered}", "{: #heat}", "{-}"])
def test_a_heading_loses_its_attributes(attributes):
    assert read(f"# Heat {attributes}\nWater boils when heated.")[0].heading == "Heat"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Type `{: .note}` after it.", "{: .note}"),
        ("```\n{: .note}\n```", "{: .note}"),
        (r"Type \{: .note} after it.", "{: .note}"),
        ("The set {x=1} is small.", "{x=1}"),
        ("The set {.5} is small.", "{.5}"),
        ("Print it with {:.2f} or {:d}.", "{:.2f} or {:d}"),
    ],
)
def test_braces_that_are_text_stay(text, kept):
    assert kept in read(text)[0].text
