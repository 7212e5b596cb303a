"""How many pages a job can have transcribed, and still write within its limits."""

from bisect import bisect
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import NamedTuple

from redraft.jobs.ledger import NANODOLLARS
from redraft.materials.transcribing import reserved_for_a_page
from redraft.settings.provider import Provider
from redraft.settings.sections import Role
from redraft.writing.workload import Workload, bill_for, transcribing


class PageAllowance(NamedTuple):
    """How many pages a job may have transcribed, for how much, and the setting that bounds them."""

    pages: int
    dollars: Decimal
    tokens: int
    setting: str


def page_allowance(workload: Workload) -> PageAllowance:
    """Transcribing takes at most half of each limit, and leaves twice what the rest is likely to take."""

    @cache
    def spare(pages: int) -> tuple[float, int]:
        rest = bill_for([*chain(*workload.of(pages))], workload.providers)
        dollars, tokens = float(workload.terms.max_cost_usd), workload.terms.max_tokens
        return min(dollars / 2, dollars - 2 * rest.dollars), min(tokens // 2, tokens - 2 * rest.unpriced)

    def lacking(pages: int) -> str:
        bill, (dollars, tokens) = bill_for(transcribing(pages - 1), workload.providers), spare(pages)
        if bill.dollars + (last.nanodollars or 0) / NANODOLLARS > dollars:
            return "--max-cost"
        return "REDRAFT_MAX_TOKENS" if bill.unpriced + last.amount * unpriced > tokens else ""

    last = reserved_for_a_page(workload.providers.get(Role.VISION, Provider()))
    pages, unpriced = len(workload.unread), last.nanodollars is None
    if lacking(pages):
        pages = bisect(range(1, pages), False, key=lambda count: bool(lacking(count)))
    dollars, tokens = spare(pages)
    setting = lacking(min(pages + 1, len(workload.unread))) or (
        "REDRAFT_MAX_TOKENS" if unpriced else "--max-cost"
    )
    return PageAllowance(pages, Decimal(max(0, dollars)), max(0, tokens), setting)
