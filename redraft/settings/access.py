"""The roles within a space, and which of an identity provider's claims give them."""

import re
from enum import StrEnum
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field

from redraft.errors import BadInput
from redraft.spaces import checked_space

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}


def _issuer(url: str) -> str:
    parts = urlsplit(url := url.strip().removesuffix("/.well-known/openid-configuration").rstrip("/"))
    safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK_NAMES)
    if not (safe and parts.hostname) or parts.query or parts.fragment or "@" in parts.netloc:
        raise ValueError("must be an https address, such as https://login.example.org/realms/schools")
    return url


def _origin(url: str) -> str:
    """As a browser writes it, which is without the scheme's usual port."""
    found = re.fullmatch(r"((https?)://(?:[a-z0-9.-]+|\[[0-9a-f:]+\]))(:\d+)?/?", url.strip().lower())
    if not found:
        raise ValueError("must be an origin with no path, such as https://temporal.example.org")
    return found[1] + ("" if found[3] in (None, ":443" if found[2] == "https" else ":80") else found[3])


def _space(name: str) -> str:
    try:
        return checked_space(name)
    except BadInput as error:
        raise ValueError(str(error)) from None


Issuer = Annotated[str, AfterValidator(_issuer)]
Origin = Annotated[str, AfterValidator(_origin)]


class SpaceRole(StrEnum):
    """Each may do all that those above it may."""

    VIEWER = "viewer"
    AUTHOR = "author"
    APPROVER = "approver"
    ADMIN = "admin"

    @property
    def rank(self) -> int:
        return list(SpaceRole).index(self)


class Grant(BaseModel, extra="forbid"):
    """Whoever has `value` in `claim` gets the role in the space."""

    claim: str = Field("groups", min_length=1)
    value: str = Field(min_length=1)
    space: Annotated[str, AfterValidator(_space)]
    role: SpaceRole
