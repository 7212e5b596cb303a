"""The templates, and what all of them may use."""

import hashlib
from contextvars import ContextVar
from urllib.parse import quote

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from redraft.access.caller import Caller
from redraft.exchange.export import PaperSize
from redraft.languages.direction import is_right_to_left
from redraft.questions.draft import Level
from redraft.questions.options import LETTERS
from redraft.questions.types import TYPES
from redraft.questions.types.numeric import in_digits
from redraft.review.actions import MAX_FEEDBACK_CHARACTERS, MAX_TITLE_CHARACTERS
from redraft.review.people import who_did
from starter.web.addresses import as_shown_to
from starter.web.pages.translation import gettext, ngettext, page_language, script_words
from starter.web.pages.typeset import compared, quoted, typeset
from starter.web.pages.wording import plain

reader = ContextVar[Caller | None]("reader", default=None)
"""Whom a page is for, a refusal too."""

templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    extensions=["jinja2.ext.i18n"],
)
templates.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
templates.filters.update(
    typeset=typeset,
    in_digits=in_digits,
    dir=lambda tag: Markup(' dir="rtl"' if is_right_to_left(tag or "") else ""),
    isolated=Markup("<bdi>{}</bdi>").format,
    plain=lambda message: plain(as_shown_to(reader.get(), message)),
    for_reader=lambda message: as_shown_to(reader.get(), message),
    # For a name that Python gives. Unlike `_`, it takes nothing for HTML.
    translated=gettext,
    digest=lambda value: hashlib.sha256(repr(value).encode()).hexdigest()[:16],
    segment=lambda text: quote(text, safe=""),
)
templates.globals.update(
    who_did=who_did,
    reader=reader.get,
    may=lambda role: bool((caller := reader.get()) and caller.may(role)),
    page_language=page_language,
    script_words=script_words,
    compared=compared,
    quoted=quoted,
    types=TYPES,
    levels=list(Level),
    max_title=MAX_TITLE_CHARACTERS,
    letters=LETTERS,
    paper_sizes=list(PaperSize),
    max_feedback=MAX_FEEDBACK_CHARACTERS,
)


def page(name: str, status: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(templates.get_template(name).render(values), status, {"Cache-Control": "no-store"})
