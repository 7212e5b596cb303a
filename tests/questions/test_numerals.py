import pytest

from redraft.critics.calculation import agrees
from redraft.critics.choices import numbers_out_of_order
from redraft.critics.form import equal_options
from redraft.errors import BadInput
from redraft.questions.options import place
from redraft.results.answers import Marker
from redraft.review.feedback.editing import edited
from tests.exchange.export.jobs import question
from tests.questions.examples import example_of

GERMAN = "Wie lang ist der Weg, den das Licht in dieser Zeit zurücklegt?"
ENGLISH = "How long is the path that the light takes in this time?"
SPANISH = "¿Qué longitud tiene el camino que recorre la luz en este tiempo?"


def numeric(stem, value=7.125):
    return example_of("numeric", question=stem, value=value, tolerance=0)


@pytest.mark.parametrize(
    ("stem", "changes", "answer"),
    [
        (GERMAN, {"correct_answer": "1,250"}, "1.25 L"),
        (GERMAN, {"correct_answer": "1.250,5 m ± 0,5"}, "1250.5 m (± 0.5)"),
        (GERMAN, {"correct_answer": "12 500"}, "12500 L"),
        (GERMAN, {"correct_answer": "2.5"}, "2.5 L"),
        (GERMAN, {"tolerance": "0,05"}, "7.125 L (± 0.05)"),
        (ENGLISH, {"correct_answer": "1,250"}, "1250 L"),
        (ENGLISH, {"correct_answer": "1.250"}, "1.25 L"),
        ("2,5 : 2 = ?", {"correct_answer": "1,250"}, "1.25 L"),
    ],
)
def test_a_typed_key_is_read_as_its_question_writes_numbers(stem, changes, answer):
    assert edited(numeric(stem), changes, None).answer == answer


@pytest.mark.parametrize(
    ("stem", "key", "cause"),
    [
        ("5 : 4 = ?", "1,250", "1250 or 1.250"),
        (SPANISH, "1,250", "1250 or 1.250"),
        (f"Aufgabe 1.5: {GERMAN}", "1,250", "1250 or 1.250"),
        (GERMAN, "1.250", "1250 or 1,250"),
    ],
)
def test_a_key_with_two_readings_is_refused(stem, key, cause):
    with pytest.raises(BadInput, match=cause):
        edited(numeric(stem), {"correct_answer": key}, None)


@pytest.mark.parametrize(
    ("stem", "value", "cell", "credit"),
    [
        (GERMAN, 1250, "1,250", 0),
        (GERMAN, 1.25, "1,250", 1),
        (GERMAN, 1250, "1.250", 1),
        (GERMAN, 1.125, "1.125", 1),
        (GERMAN, 1250.5, "1.250,5 L", 1),
        (ENGLISH, 1250, "1,250", 1),
        (ENGLISH, 1250, "1.250", 0),
        (ENGLISH, 1.125, "1,125", 1),
    ],
)
def test_a_students_number_is_marked_as_it_was_meant(stem, value, cell, credit):
    assert Marker(numeric(stem, value)).by_words(cell).credit == credit


def test_options_are_read_as_their_question_writes_numbers():
    assert [place("1,250", ["2", "12"], "B", stem)[1] for stem in (GERMAN, ENGLISH)] == ["A", "C"]
    assert not numbers_out_of_order(question(GERMAN, ["1,250", "2", "12"]))
    assert numbers_out_of_order(question(ENGLISH, ["1,250", "2", "12"]))
    assert numbers_out_of_order(question(GERMAN, ["0,5 A", "0,25 A", "2 A"]))
    assert equal_options(question(GERMAN, ["0,5", "1/2"]))
    assert not equal_options(question(GERMAN, ["1,000 kg", "1000 kg"]))
    assert agrees(question(GERMAN, ["1,250 m", "3 m"]), 1250, "de") is False
