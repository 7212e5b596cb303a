"""What is done to values so that both databases give back the same."""

import json
import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

# JSONB sorts an object's keys, but options, verdicts and the parts of a request have an order.
KEY_ORDER = "redraft:key_order"

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# Escaped backslashes are matched too, so that a text which spells out `\u0000` is left alone.
_ESCAPED_NUL = re.compile(r"\\(?:\\|(u0000))")


def storable(value: object) -> object:
    """PostgreSQL holds no NUL, and neither database half a surrogate pair. Each becomes U+FFFD."""
    if not isinstance(value, str):
        return value
    # Encoding is far quicker than the pattern's search, and nearly always works.
    try:
        value.encode()
    except UnicodeEncodeError:
        value = _SURROGATE.sub("\ufffd", value)
    return value.replace("\x00", "\ufffd") if "\x00" in value else value


def make_parameters_storable(engine: sa.Engine) -> None:
    """By the dialect's events. Any listener on the engine's own would slow every statement down."""

    @sa.event.listens_for(engine, "do_execute")
    def execute(cursor: Any, statement: str, parameters: Any, _context: object) -> bool:
        cursor.execute(statement, tuple(map(storable, parameters)))
        return True

    @sa.event.listens_for(engine, "do_executemany")
    def execute_many(cursor: Any, statement: str, parameters: Any, _context: object) -> bool:
        cursor.executemany(statement, [tuple(map(storable, row)) for row in parameters])
        return True


def dump_json(value: object) -> str:
    text = _ENCODER.encode(value)
    if "\\u0000" not in text:
        return text
    return _ESCAPED_NUL.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)


def dump_jsonb(value: object) -> str:
    """An object gains one key, at the top alone, which lists the keys of each object within it."""
    if isinstance(value, dict):
        value = value | {KEY_ORDER: list(_key_orders(value))}
    return dump_json(value)


def load_jsonb(text: str) -> Any:
    value = json.loads(text)
    if isinstance(value, dict) and KEY_ORDER in value:
        return _reordered(value, iter(value.pop(KEY_ORDER)))
    return value


def _key_orders(value: object) -> Iterator[list[str]]:
    if isinstance(value, dict):
        yield [str(key) for key in value]
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from _key_orders(each)


def _reordered(value: object, orders: Iterator[list[str]]) -> object:
    if isinstance(value, dict):
        # A row that was changed in SQL may have other keys than its list: none is lost.
        keys = dict.fromkeys([*next(orders, []), *value])
        return {key: _reordered(value[key], orders) for key in keys if key in value}
    return [_reordered(each, orders) for each in value] if isinstance(value, list) else value
