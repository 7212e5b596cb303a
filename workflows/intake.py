"""Reads what other programs send, which may be anything."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from temporalio.api.common.v1 import Payload
from temporalio.common import RawValue

from redraft.domain.errors import BadInput, describe

Shape = TypeVar("Shape", bound=BaseModel)

NOTHING = RawValue(Payload())


def read(raw: RawValue, shape: type[Shape]) -> Shape:
    """Raises BadInput with the reason. No input, or null, reads as an empty object."""
    try:
        data = raw.payload.data.strip()
        return shape.model_validate_json(b"{}" if data in (b"", b"null") else data)
    except ValidationError as error:
        raise BadInput(describe(error)) from None
