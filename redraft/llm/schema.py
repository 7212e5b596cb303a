"""A reply's shape, in the strict subset of JSON Schema that model servers enforce."""

from functools import cache
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


@cache
def strict_schema(reply: type[BaseModel]) -> Schema:
    """Every field required, in its order. A field's description is for the model; a docstring is not.

    The reply must not be recursive, nor hold a dict.
    """
    schema = reply.model_json_schema()
    definitions = schema.pop("$defs", {})
    for documented in [schema, *definitions.values()]:
        documented.pop("description", None)
    return _strict(schema, definitions)


def _strict(node: Schema, definitions: dict[str, Schema]) -> Schema:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    node = {key: value for key, value in node.items() if key not in ("$ref", "title", "default")}
    if "properties" in node:
        fields = {name: _strict(field, definitions) for name, field in node["properties"].items()}
        node |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    if "items" in node:
        node["items"] = _strict(node["items"], definitions)
    if "anyOf" in node:
        node["anyOf"] = [_strict(choice, definitions) for choice in node["anyOf"]]
    return node
