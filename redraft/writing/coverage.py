"""Which parts of the material a draft draws on, and which it does not."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import ceil

from pydantic import BaseModel

from redraft.materials.material import MaterialInfo
from redraft.questions.draft import Draft
from redraft.questions.evidence import Passage

MOST_PARTS = 15


class Stretch(BaseModel):
    """A part of one material. The pages that are mostly pictures are a part with no passages."""

    material_id: str
    material_title: str
    title: str
    location: str
    pictures: bool = False


class Outline(BaseModel):
    """`parts` gives each passage's place in `stretches`."""

    stretches: list[Stretch] = []
    parts: dict[str, int] = {}


class Coverage(Stretch):
    question_numbers: list[int]


def outline_of(
    passages: Sequence[Passage], picture_pages: Sequence[tuple[MaterialInfo, list[int]]]
) -> Outline:
    """Parts follow the headings, and neighbours are joined where a material has too many."""
    outline = Outline()
    for _, own in groupby((each for each in passages if each.teachable), key=lambda each: each.material_id):
        sections = [list(group) for _, group in groupby(own, key=lambda each: each.heading or each.location)]
        size = ceil(len(sections) / MOST_PARTS)
        uses = Counter(section[0].heading for section in sections)
        for start in range(0, len(sections), size):
            part = [passage for section in sections[start : start + size] for passage in section]
            outline.parts |= {passage.id: len(outline.stretches) for passage in part}
            first, last = part[0], part[-1]
            # A heading that closes every chapter, such as "Summary", names none of them.
            named = [passage for passage in part if uses[passage.heading] == 1] or part
            outline.stretches.append(
                Stretch(
                    material_id=first.material_id,
                    material_title=first.material_title,
                    title=_span(named[0].heading, named[-1].heading),
                    location=_span(first.location, last.location),
                )
            )
    outline.stretches += [
        Stretch(
            material_id=info.material_id,
            material_title=info.title,
            title="Mostly pictures, which Redraft cannot read",
            location=f"{_unit(info)} {', '.join(map(str, pages))}",
            pictures=True,
        )
        for info, pages in picture_pages
        if pages
    ]
    return outline


def coverage(outline: Outline, draft: Draft) -> list[Coverage]:
    covered = [Coverage(**dict(stretch), question_numbers=[]) for stretch in outline.stretches]
    for number, item in enumerate(draft.items, 1):
        for part in {outline.parts.get(source.passage_id or "") for source in item.sources}:
            if part is not None:
                covered[part].question_numbers.append(number)
    return covered


def _span(first: str, last: str) -> str:
    return " – ".join(dict.fromkeys(filter(None, [first, last])))


def _unit(info: MaterialInfo) -> str:
    return "slide" if info.file_name.lower().endswith((".pptx", ".odp")) else "p."
