"""Which of the pictures within a file are figures, in any format but PDF."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from redraft.errors import BadInput
from redraft.materials.figures.found import MOST_FIGURES, Found
from redraft.materials.figures.pictures import Crop, taken_in
from redraft.materials.readers.cleaning import one_line

MOST_BYTES = 60 * 2**20
"""Of one material's pictures, as they are stored."""

_MOST_USES = 2
_NO_DESCRIPTION = (
    r"(?i)\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp)\W*$|^(?:https?|file):|^[a-z]:\\|^\W*\w{0,12}\W*\d*$"
    r"(?<![\u2e80-\ud7af]{4})|\b(?:logo|icon|clip ?art|banner|decorative)s?\b|標誌|徽标|로고"
    # Office guesses at a picture's content by itself, and says so.
    r"|automatically generated|AI-generated content|generated with (?:very )?high confidence"
    r"|自[動动](?:產生|生成)|자동 생성"
    r"|automatisch generierte|generada automáticamente|générée automatiquement"
)


@dataclass(frozen=True)
class Embedded:
    """`source` is the same for each use of one picture, and `read` gives its bytes."""

    found: Found
    source: str
    read: Callable[[], bytes]
    crop: Crop = (0, 0, 0, 0)


def worth_keeping(pictures: Iterable[Embedded], left_out: list[str]) -> Iterator[Found]:
    """Those with a caption or a real description. One that recurs is a logo, unless it has a caption.

    Adds to `left_out` a sentence for each figure whose picture cannot be used.
    """
    pictures = list(pictures)
    uses, seen, size = Counter(each.source for each in pictures), set(), 0
    for each in pictures:
        alt_text = " ".join(each.found.alt_text[:2000].split())
        found = replace(each.found, alt_text="" if re.search(_NO_DESCRIPTION, alt_text) else alt_text)
        is_figure = found.caption or (found.alt_text and uses[each.source] <= _MOST_USES)
        if not is_figure or (each.source, each.crop) in seen:
            continue
        seen.add((each.source, each.crop))
        if size > MOST_BYTES or len(seen) > 2 * MOST_FIGURES:
            raise BadInput("The pictures are too many or too large.")
        picture = b""
        with suppress(BadInput):
            picture = each.read()
        try:
            data = taken_in(picture, each.crop)
        except BadInput as cause:
            left_out.append(f"“{one_line((found.caption or found.alt_text)[:60])}” {cause}.")
            continue
        if data:
            size += len(data)
            yield replace(found, data=data)
