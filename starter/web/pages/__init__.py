"""The review page, rendered on the server."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
