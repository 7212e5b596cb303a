import json

import pytest

from redraft.domain.material import Passage
from redraft.retrieval.search import Index


def passage(name, text):
    return Passage(id=name, material_id="m", material_title="Notes", text=text, location="")


@pytest.mark.parametrize("name", ["en-xquad", "zhTW-drcd"])
def test_the_answering_paragraph_is_among_the_first_five(shared, name):
    data = json.loads((shared / "labelled" / f"retrieval-{name}.json").read_bytes())
    index = Index(
        [
            passage(f"{article}:{number}", text)
            for article, entry in enumerate(data["articles"])
            for number, text in enumerate(entry["paragraphs"])
        ]
    )
    hits = [
        f"{row['article']}:{row['paragraph']}" in {found.id for found in index.search(row["question"], 5)}
        for row in data["questions"]
    ]
    assert sum(hits) / len(hits) > 0.95


def test_korean_is_found_whatever_its_particle():
    index = Index([passage("a", "저작권은 표현을 보호한다."), passage("b", "특허는 기능을 보호한다.")])
    assert [found.id for found in index.search("특허가", 5)] == ["b"]


@pytest.mark.parametrize("texts", [[], ["..."], ["Salt melts ice."]])
def test_no_shared_term_is_no_match(texts):
    assert Index([passage(text, text) for text in texts]).search("the volcano", 5) == []
