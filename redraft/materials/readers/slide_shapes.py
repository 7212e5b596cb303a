"""The shapes of one slide, with their text, in the order in which a person reads them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from redraft.materials.readers.cleaning import LOST
from redraft.materials.readers.drawing_text import lines_of
from redraft.materials.readers.markup import Element, attribute, number, tag_of
from redraft.materials.readers.tables import Cell, Tables
from redraft.materials.readers.typed import cell_text

_MOST_CUTS = 12


@dataclass(frozen=True)
class Box:
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0


@dataclass(frozen=True)
class Shape:
    box: Box
    lines: list[str]
    role: str = ""
    """The type of its placeholder, or "picture"."""


def placeholder_of(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def frame_of(shape: Element) -> Element | None:
    frames = (shape.find(path) for path in ("{*}xfrm", "{*}spPr/{*}xfrm", "{*}grpSpPr/{*}xfrm"))
    return next((frame for frame in frames if frame is not None), None)


def box_of(frame: Element, offset: str = "off", extent: str = "ext") -> Box:
    corner, size = frame.find(f"{{*}}{offset}"), frame.find(f"{{*}}{extent}")
    return Box(number(corner, "x"), number(corner, "y"), number(size, "cx"), number(size, "cy"))


class Layout:
    """The placeholders of a master and a layout, by their index and by their type."""

    def __init__(self, roots: list[Element]) -> None:
        self._boxes: dict[str, Box] = {}
        self._lists: dict[str, Element | None] = {}
        for shape in (shape for root in roots for shape in root.iter("{*}sp")):
            for key in self._keys(shape):
                self._lists[key] = shape.find("{*}txBody/{*}lstStyle")
                if (frame := frame_of(shape)) is not None:
                    self._boxes[key] = box_of(frame)

    def box_of(self, shape: Element) -> Box:
        if (frame := frame_of(shape)) is not None:
            return box_of(frame)
        return next((self._boxes[key] for key in self._keys(shape) if key in self._boxes), Box())

    def list_style_of(self, shape: Element) -> Element | None:
        return next((self._lists[key] for key in self._keys(shape) if key in self._lists), None)

    @staticmethod
    def _keys(shape: Element) -> list[str]:
        return [key for name in ("idx", "type") if (key := attribute(placeholder_of(shape), name))]


Graphic = Callable[[Element], list[str] | None]
"""Gives the lines of the SmartArt or the chart in a frame."""


def shapes_in(group: Element, layout: Layout, graphic: Graphic, tables: Tables) -> list[Shape]:
    units = [unit for unit in _units(group, layout, graphic, tables) if unit[1]]
    return [shape for _, shapes in _ordered(units, _MOST_CUTS) for shape in shapes]


_Unit = tuple[Box, list[Shape]]


def _units(group: Element, layout: Layout, graphic: Graphic, tables: Tables) -> Iterator[_Unit]:
    for child in group:
        tag, box = tag_of(child), layout.box_of(child)
        if attribute(child.find("*/{*}cNvPr"), "hidden") in ("1", "true"):
            continue
        if tag in ("AlternateContent", "Choice"):
            yield from _units(child, layout, graphic, tables)
        elif tag == "grpSp":
            inner = box if (frame := frame_of(child)) is None else box_of(frame, "chOff", "chExt")
            members = shapes_in(child, layout, graphic, tables)
            yield box, [Shape(_placed(one.box, inner, box), one.lines, one.role) for one in members]
        elif tag in ("sp", "pic", "graphicFrame"):
            rows = list(filter(None, tables.rows(map(_cells, child.iter("{*}tr")))))
            lines = graphic(child) or rows or lines_of(child, layout.list_style_of(child))
            if re.search("Equation|MathType", attribute(child.find(".//{*}oleObj"), "progId")):
                lines = [LOST]
            if lines or tag != "sp":
                yield (
                    box,
                    [Shape(box, lines, attribute(placeholder_of(child), "type") if lines else "picture")],
                )


def _cells(row: Element) -> list[Cell]:
    return [
        Cell(cell_text(lines_of(cell)), number(cell, "gridSpan") or 1, number(cell, "rowSpan") or 1)
        for cell in row.iterfind("{*}tc")
        if not {attribute(cell, "hMerge"), attribute(cell, "vMerge")} & {"1", "true"}
    ]


def _placed(box: Box, inner: Box, outer: Box) -> Box:
    """From a group's own coordinates to its parent's."""
    across = outer.width / inner.width if inner.width else 1
    down = outer.height / inner.height if inner.height else 1
    left, top = outer.left + (box.left - inner.left) * across, outer.top + (box.top - inner.top) * down
    return Box(left, top, box.width * across, box.height * down)


def _ordered(units: list[_Unit], cuts: int) -> list[_Unit]:
    """Columns where a gap runs from top to bottom; otherwise the top band, and then the rest likewise."""
    written = [unit for unit in units if any(shape.lines for shape in unit[1])]
    pictures = [unit for unit in units if not any(shape.lines for shape in unit[1])]
    parts = _bands(written, lambda box: (box.left, box.width))
    if len(parts) < 2:
        bands = _bands(written, lambda box: (box.top, box.height))
        parts = [*bands[:1], [unit for band in bands[1:] for unit in band]] if bands[1:] else []
    if not parts or not cuts:
        return sorted(written, key=lambda unit: (unit[0].top, unit[0].left)) + pictures
    return [unit for part in parts for unit in _ordered(part, cuts - 1)] + pictures


def _bands(units: list[_Unit], span: Callable[[Box], tuple[float, float]]) -> list[list[_Unit]]:
    bands: list[list[_Unit]] = []
    reach = float("-inf")
    for unit in sorted(units, key=lambda unit: span(unit[0])[0]):
        start, length = span(unit[0])
        if start >= reach:
            bands.append([])
        bands[-1].append(unit)
        # Boxes are drawn larger than their text, so neighbours often overlap a little.
        reach = max(reach, start + 0.9 * length)
    return bands
