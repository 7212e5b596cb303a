"""A figure's picture. It is always encoded anew, so nothing of the author's file but its pixels leaves."""

import base64
import io
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from redraft.errors import BadInput

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels

LONGEST_SIDE = 1600
MOST_PIXELS = 25_000_000
MOST_JPEG_PIXELS = 80_000_000
"""A JPEG is scaled down as it is unpacked."""

_SMALLEST = (120, 60)
_DOTS_AN_INCH = 110
_LARGEST_PNG = 400_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_LARGEST_PRINT_MM = (140, 90)

Crop = tuple[float, float, float, float]
"""The shares that are cut off at the left, the top, the right and the bottom."""


@dataclass(frozen=True)
class Picture:
    figure_id: str
    data: bytes

    @property
    def is_png(self) -> bool:
        return self.data.startswith(b"\x89PNG")

    @property
    def media_type(self) -> str:
        return "image/png" if self.is_png else "image/jpeg"

    @property
    def file_name(self) -> str:
        return self.figure_id + (".png" if self.is_png else ".jpg")

    @property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"

    @cached_property
    def size_mm(self) -> tuple[float, float]:
        """Its own size, or less where it would crowd its question off the page."""
        from PIL import Image

        with Image.open(io.BytesIO(self.data), formats=_FORMATS) as image:
            width, height = (side / image.info["dpi"][0] * 25.4 for side in image.size)
        scale = min(1, _LARGEST_PRINT_MM[0] / width, _LARGEST_PRINT_MM[1] / height)
        return width * scale, height * scale


def taken_in(data: bytes, crop: Crop = (0, 0, 0, 0)) -> bytes | None:
    """None for an icon. Raises BadInput, with the cause as the end of a sentence."""
    from PIL import Image, ImageOps

    too_large = BadInput("has too many pixels")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            if opened.width * opened.height > (
                MOST_JPEG_PIXELS if opened.format in ("JPEG", "MPO") else MOST_PIXELS
            ):
                raise too_large
            opened.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            image = ImageOps.exif_transpose(opened)
            (width, height), (left, top, right, bottom) = image.size, (max(0, share) for share in crop)
            image = image.crop((width * left, height * top, width * (1 - right), height * (1 - bottom)))
            if max(image.size) < _SMALLEST[0] or min(image.size) < _SMALLEST[1]:
                return None
            return encoded(image, _DOTS_AN_INCH)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise BadInput("is damaged, or in a format such as SVG or EMF") from error


def encoded(image: "Pixels", dots_an_inch: float) -> bytes:
    """On white, as a PNG, or as a JPEG where that would be large."""
    from PIL import Image

    width, image = image.width, image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    dpi = (max(1, dots_an_inch * image.width / width),) * 2
    flat.save(file := io.BytesIO(), "PNG", dpi=dpi, compress_level=3)
    if file.tell() > _LARGEST_PNG:
        flat.save(file := io.BytesIO(), "JPEG", dpi=dpi, quality=85)
    return file.getvalue()
