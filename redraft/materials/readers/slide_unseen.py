"""Takes from a slide the text that no one sees: beside it, covered, or of its ground's colour."""

from dataclasses import dataclass

from redraft.materials.readers.colours import WHITE, Colour, from_hex, is_lost_on
from redraft.materials.readers.markup import Element, attribute, number, tag_of
from redraft.materials.readers.slide_shapes import Box, Layout, placeholder_of

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_MOST_SHAPES = 500
"""Each shape is compared with the others, so on a slide with more, none is taken to cover another."""


@dataclass(frozen=True)
class Scenery:
    """What a layout and its master put behind a slide."""

    colours: dict[str, Colour | None]
    background: Element | None
    painted: list[Box]


def scenery_of(layout: Layout, roots: list[Element], theme: Element | None) -> Scenery:
    """`roots` are the master and the layout, in that order."""
    scheme = [] if theme is None else theme.findall(".//{*}clrScheme[1]/*/*")[:12]
    colours = {
        tag_of(next(one.iterancestors())): from_hex(attribute(one, "lastClr") or attribute(one, "val"))
        for one in scheme
    }
    names: dict[str, Colour | None] = {}
    background = None
    painted = []
    for root in roots:
        names |= _renamed(root, colours)
        own = root.find("{*}cSld/{*}bg")
        background = background if own is None else own
        shapes = root.iterfind("{*}cSld/{*}spTree/*")
        painted += [layout.box_of(shape) for shape in shapes if _is_painted(shape)]
    return Scenery(colours | names, background, painted[:_MOST_SHAPES])


def remove_unseen(root: Element, layout: Layout, scenery: Scenery, page: Box) -> None:
    colours = scenery.colours | _renamed(root, scenery.colours)
    own = root.find("{*}cSld/{*}bg")
    background = scenery.background if own is None else own
    ground = WHITE if background is None else _background(background, colours)
    moving = {attribute(target, "spid") for target in root.iter("{*}spTgt")}
    shapes = [(shape, layout.box_of(shape)) for shape in root.iterfind("{*}cSld/{*}spTree/*")]
    painted = [(at, shape, box) for at, (shape, box) in enumerate(shapes) if _is_painted(shape)]
    crowded = len(painted) > _MOST_SHAPES
    covers = [(at, box) for at, shape, box in painted if not crowded and _is_opaque(shape, moving)]
    for at, (shape, box) in enumerate(shapes):
        is_placed = box.width > 0 and box.height > 0 and _id_of(shape) not in moving
        is_beside = page.width > 0 and not _overlap(box, page)
        if is_placed and (is_beside or any(above > at and _holds(cover, box) for above, cover in covers)):
            shape.clear()
            continue
        behind = None
        if not crowded and box.width:
            below = [(one, place) for under, one, place in painted if under < at and _overlap(place, box)]
            if below:
                behind = _colour(_fill(below[-1][0]), colours) if _holds(below[-1][1], box) else None
            elif not any(_overlap(place, box) for place in scenery.painted):
                behind = ground
        for run in shape.iter("{*}r"):
            holder = next(run.iterancestors("{*}tc", "{*}sp"), shape)
            if _is_unseen(run, holder, behind if holder is shape else None, colours):
                run[:] = []


def _is_unseen(
    run: Element, holder: Element, behind: Colour | None, colours: dict[str, Colour | None]
) -> bool:
    look = {tag_of(each): each for each in run.iterfind("{*}rPr/*")}
    if "solidFill" not in look and "noFill" not in look:
        return False
    if ("ln" in look and look["ln"].find("{*}solidFill") is not None) or len(look.get("effectLst", ())):
        return False
    if "noFill" in look:
        return True
    ink = look["solidFill"]
    if attribute(ink.find("*/{*}alpha"), "val") == "0":
        return True
    fill = look["highlight"] if "highlight" in look else _fill(holder)
    return is_lost_on(_colour(ink, colours), behind if fill is None else _colour(fill, colours))


def _renamed(root: Element, colours: dict[str, Colour | None]) -> dict[str, Colour | None]:
    maps = (*root.iterfind("{*}clrMap"), *root.iterfind("{*}clrMapOvr/{*}overrideClrMapping"))
    return {str(name): colours.get(str(value)) for each in maps for name, value in each.items()}


def _background(background: Element, colours: dict[str, Colour | None]) -> Colour | None:
    # Only the first of a theme's backgrounds is, as a rule, plain.
    plain = background.find("{*}bgRef[@idx='1001']")
    return _colour(background.find("{*}bgPr/{*}solidFill") if plain is None else plain, colours)


def _fill(shape: Element) -> Element | None:
    """None for a shape that is clear."""
    own = (one for part in shape if tag_of(part) in ("spPr", "tcPr") for one in part if tag_of(one) in _FILLS)
    if (fill := next(own, None)) is not None:
        return None if tag_of(fill) == "noFill" else fill
    styled = shape.find("{*}style/{*}fillRef")
    return styled if number(styled, "idx") else None


def _colour(fill: Element | None, colours: dict[str, Colour | None]) -> Colour | None:
    """None unless it is one plain colour, neither shaded nor partly clear."""
    if fill is None or len(fill) != 1 or len(fill[0]):
        return None
    value = attribute(fill[0], "lastClr") or attribute(fill[0], "val")
    return WHITE if value == "white" else from_hex(value) or colours.get(value)


def _is_painted(shape: Element) -> bool:
    return tag_of(shape) in ("pic", "grpSp", "graphicFrame") or _fill(shape) is not None


def _is_opaque(shape: Element, moving: set[str]) -> bool:
    """A cover that is animated is there to be taken away."""
    fill = _fill(shape)
    is_square = attribute(shape.find("{*}spPr/{*}prstGeom"), "prst") == "rect"
    is_solid = (
        fill is not None and tag_of(fill) in ("solidFill", "fillRef") and fill.find(".//{*}alpha") is None
    )
    is_shown = attribute(shape.find("*/{*}cNvPr"), "hidden") not in ("1", "true")
    is_still = _id_of(shape) not in moving and not number(shape.find("{*}spPr/{*}xfrm"), "rot")
    return is_square and is_solid and is_shown and is_still and placeholder_of(shape) is None


def _id_of(shape: Element) -> str:
    return attribute(shape.find("*/{*}cNvPr"), "id")


def _overlap(one: Box, other: Box) -> bool:
    across = one.left < other.left + other.width and other.left < one.left + one.width
    return across and one.top < other.top + other.height and other.top < one.top + one.height


def _holds(outer: Box, inner: Box) -> bool:
    across = outer.left <= inner.left and inner.left + inner.width <= outer.left + outer.width
    return across and outer.top <= inner.top and inner.top + inner.height <= outer.top + outer.height
