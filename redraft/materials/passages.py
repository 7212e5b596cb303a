"""Cutting a document's blocks into passages, the same way for every format."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from redraft.materials.readers.cleaning import LOST, legible, name_pages, one_line
from redraft.materials.readers.document import FENCE, Block, Document
from redraft.materials.teachable import is_own_notice, is_teachable
from redraft.questions.evidence import Passage
from redraft.text import estimate_tokens, sentences

MOST_TOKENS = 300


def without_damage(blocks: list[Block]) -> tuple[list[Block], list[str]]:
    """Clean blocks, less the sentences that lost a character, and a warning of where those stood."""
    kept = []
    damaged: list[int | None] = []
    for block in blocks:
        text = legible(block.text) if block.is_code else one_line(block.text)
        parts = [text]
        if LOST in text:
            damaged.append(block.page)
            # What followed a lost sentence starts a new line, so that no quote seems to run over the gap.
            runs = groupby([] if block.is_code else sentences(text), lambda sentence: LOST in sentence)
            parts = [" ".join(run) for lost, run in runs if not lost]
        heading = " ".join(word for word in one_line(block.heading).split() if LOST not in word)[:200]
        kept += [replace(block, text=part, heading=heading) for part in parts if re.search(r"\w", part)]
    pages = [page for page in damaged if page]
    where = f" on {name_pages(pages)}" if pages else ""
    warning = f"Sentences with unreadable characters or formulas{where} were left out."
    return kept, [warning] if damaged else []


def make_passages(document: Document, material_id: str) -> list[Passage]:
    passages: list[Passage] = []
    places = groupby(document.blocks, lambda block: (block.page, block.heading, block.location, block.within))
    for (page, heading, location, _), group in places:
        blocks = list(group)
        teachable = is_teachable("\n".join(block.text for block in blocks), heading, page, document.pages)
        for (taught, exercise), run in groupby(blocks, _standing):
            for text in _cut(list(run)):
                passages.append(
                    Passage(
                        id=f"{material_id}:{len(passages)}",
                        material_id=material_id,
                        material_title=document.title,
                        text=text,
                        page_number=page,
                        printed_page=document.printed_pages.get(page or 0),
                        location=location
                        or (f"p. {page}" if page else heading or f"part {len(passages) + 1}"),
                        heading=heading,
                        within=tuple(one_line(each)[:80] for each in blocks[0].within),
                        teachable=teachable and taught,
                        exercise=exercise,
                    )
                )
    return passages


def _standing(block: Block) -> tuple[bool, bool]:
    return block.teachable and not is_own_notice(block.text), block.exercise


def _cut(blocks: list[Block]) -> list[str]:
    """Texts of even size, so that a section leaves no stub at its end."""
    units = [unit for block in blocks for unit in _units(block)]
    left = sum(tokens for _, tokens in units)
    texts: list[list[str]] = []
    size, aim = 0, 0.0
    for unit, tokens in units:
        if not texts or size + tokens > MOST_TOKENS or size + tokens / 2 > aim:
            texts.append([])
            size, aim = 0, left / math.ceil(left / MOST_TOKENS)
        texts[-1].append(unit)
        size += tokens
        left -= tokens
    return ["".join(parts).strip() for parts in texts]


def _units(block: Block) -> Iterator[tuple[str, int]]:
    """The pieces that may not be cut, each with the space or line break before it, and their tokens."""
    text, start = f"\n{block.text}", 0
    if block.is_code:
        code = block.text.removeprefix(FENCE).removesuffix(FENCE).strip("\n")
        for part, _ in _within_limit(code, "\n"):
            unit = f"\n{FENCE}\n{part.strip(chr(10))}\n{FENCE}"
            yield unit, estimate_tokens(unit)
    elif (tokens := estimate_tokens(text)) <= MOST_TOKENS // 2 + 1:
        yield text, tokens
    else:
        for sentence in sentences(block.text):
            end = text.index(sentence, start) + len(sentence)
            yield from _within_limit(text[start:end], " ")
            start = end


def _within_limit(text: str, separator: str) -> list[tuple[str, int]]:
    if (tokens := estimate_tokens(text)) <= MOST_TOKENS - 10:
        return [(text, tokens)] if text.strip() else []
    cut = text.rfind(separator, len(text) // 4, len(text) // 2 + 1)
    cut = cut if cut > 0 else len(text) // 2
    return _within_limit(text[:cut], separator) + _within_limit(text[cut:], separator)
