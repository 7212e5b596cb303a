import pytest

from redraft.errors import BadInput, TopicNotCovered
from redraft.materials.reading import read_material
from redraft.retrieval.choosing import choose_passages, divide, gather
from redraft.text import estimate_tokens

LESSON = read_material(
    "cells.md",
    b"# Mitochondria\n\nMitochondria release energy from sugar in the cell."
    b" They have two membranes of their own."
    b"\n\n# Ribosomes\n\nRibosomes build proteins like a small machine in the cell."
    b"\n\n# Exercises\n\nWhich part of the cell builds proteins?",
).passages


@pytest.fixture(scope="module")
def slides(shared):
    path = shared / "materials" / "en-slides-long-openchain.pdf"
    return read_material(path.name, path.read_bytes()).passages


def size(passages):
    return sum(estimate_tokens(passage.text) for passage in passages)


def test_questions_come_from_every_fifth_of_a_long_file(slides):
    pages = [choice.passages[0].page_number for choice in choose_passages(slides, [], 10, 500)]
    assert pages == sorted(set(pages))
    assert {(page - 1) * 5 // 146 for page in pages} == {0, 1, 2, 3, 4}


def test_short_material_carries_a_question_for_each_statement_and_no_more():
    choices = choose_passages(LESSON, [], 10, 500)
    assert [choice.passages[0].heading for choice in choices] == ["Mitochondria", "Mitochondria", "Ribosomes"]


def test_topics_share_the_questions():
    choices = choose_passages(LESSON, ["ribosome", "the basics of mitochondria"], 2, 500)
    assert [choice.topic for choice in choices] == ["the basics of mitochondria", "ribosome"]


@pytest.mark.parametrize("topic", ["volcanoes", "machine learning", "solar energy", "machine", "光合作用"])
def test_a_stray_word_is_not_coverage(topic):
    with pytest.raises(TopicNotCovered, match=topic):
        choose_passages(LESSON, [topic], 2, 500)


def test_a_summary_gets_all_that_teaches_in_even_runs(slides):
    runs = divide(slides, [], 3000)
    assert [passage for run in runs for passage in run] == [each for each in slides if each.teachable]
    assert all(1200 < size(run) <= 3000 for run in runs)


def test_an_answer_gets_everything_if_it_fits_and_else_the_best_matches(slides):
    assert gather(LESSON, [], "Explain", 1000) == LESSON
    found = gather(slides, [], "What is the public domain?", 1500)
    assert size(found) <= 1500
    assert "Public Domain" in {passage.heading for passage in found}


def test_material_that_teaches_nothing_is_refused():
    with pytest.raises(BadInput, match="Choose pages"):
        divide([LESSON[0].model_copy(update={"teachable": False})], [], 1000)


def test_a_long_deck_does_not_crowd_out_a_short_lesson(slides):
    course = [*slides, *LESSON]
    for count in (2, 5, 12):
        chosen = [choice.passages[0] for choice in choose_passages(course, [], count, 500)]
        assert len(chosen) == count
        assert len({passage.material_id for passage in chosen}) == 2


def test_shares_grow_with_the_square_root_of_length():
    def deck(name, slides):
        text = "".join(
            f"# Part {n}\n\nThe {name} valve {n} opens under high pressure.\n\n" for n in range(slides)
        )
        return read_material(f"{name}.md", text.encode()).passages

    long, short = deck("steam", 90), deck("water", 10)
    chosen = [choice.passages[0] for choice in choose_passages([*long, *short], [], 12, 500)]
    assert sum(passage in short for passage in chosen) == 3


def test_a_run_never_mixes_materials(slides):
    runs = divide([*LESSON, *slides], [], 10**6)
    assert [len({passage.material_id for passage in run}) for run in runs] == [1, 1]


@pytest.mark.parametrize(
    "filler",
    [
        "So far we have covered how a magnet attracts iron and how a field spreads around the magnet."
        " In the next lecture you will learn how a magnet drives a current through a coil of wire.",
        "The magnet program computes the field of a magnet at every point around the iron coil."
        " The program then prints the field of the magnet as a table of numbers.\n\n```\n"
        + "field = compute(magnet, point)\n" * 9
        + "```",
    ],
)
def test_a_passage_that_teaches_comes_before_a_recap_or_code(filler):
    text = f"# One\n\n{filler}\n\n# Two\n\nA moving magnet induces a current in a coil of wire."
    [choice] = choose_passages(read_material("magnets.md", text.encode()).passages, [], 1, 500)
    assert choice.passages[0].heading == "Two"


def test_a_textbooks_exercises_get_no_question_though_formulas_stand_among_them(shared):
    path = shared / "materials" / "en-textbook-greedy.pdf"
    book = read_material(path.name, path.read_bytes()).passages
    begin = next(at for at, passage in enumerate(book) if passage.heading == "Exercises")
    assert {passage.heading for passage in book[begin:]} == {"Exercises"}
    assert all(choice.passages[0] in book[:begin] for choice in choose_passages(book, [], 10, 600))


def test_a_topic_that_heads_a_section_has_its_subsections():
    lesson = read_material(
        "cells.md",
        b"# Interphase and meiosis\n## 2.1 Interphase\nIn interphase the cell grows. Interphase is long."
        b"\n### Second gap\nThe cell restores its energy."
        b"\n## Meiosis\n### Crossing over\nPaired chromosomes swap their ends.",
    ).passages

    def headings(topic):
        return [passage.heading for run in divide(lesson, [topic], 1000) for passage in run]

    assert headings("interphase") == ["2.1 Interphase", "Second gap"]
    assert headings("meiosis") == ["Crossing over"]
