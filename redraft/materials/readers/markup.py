"""Reading XML by local names, which are the same in every edition of a format."""

import re
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_INTEGER = re.compile(r"-?\d{1,15}")


def tag_of(element: Element) -> str:
    return _local_name(str(element.tag))


@lru_cache(maxsize=512)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """Where the name stands both bare and in a namespace, the latter."""
    if element is None:
        return default
    found = default
    for key, value in element.items():
        if key == name:
            found = value
        elif key[0] == "{" and key.endswith(f"}}{name}"):
            return value
    return found


def number(element: Element | None, name: str) -> int:
    value = attribute(element, name)
    return int(value) if _INTEGER.fullmatch(value) else 0


def text_length(element: Element) -> int:
    """The characters within it, less the white space that only indents its markup."""
    return int(element.xpath("string-length(normalize-space(.))"))
