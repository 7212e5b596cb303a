"""What a job is likely to take, worked out with no call to a model."""

from collections.abc import Collection, Mapping, Sequence

from pydantic import BaseModel, Field

from redraft.jobs.request import JobRequest
from redraft.jobs.settings import JobSettings
from redraft.materials.scope import UnreadPage
from redraft.questions.evidence import Passage
from redraft.settings.loading import Settings
from redraft.settings.provider import Provider
from redraft.writing.job_settings import job_settings_for
from redraft.writing.page_allowance import page_allowance
from redraft.writing.workload import Bill, Workload, bill_for, transcribing


class Estimate(BaseModel):
    tokens: int
    cost_usd: float | None = Field(description="Null where a price is not known.")
    models: list[str] = Field(description="The writer's first. Empty where these settings have none.")
    max_cost_usd: float = Field(description="The job's limit.")
    max_tokens: int = Field(description="Its limit where a price is not known.")
    reading_tokens: int = Field(
        0, description="The part of `tokens` for finding ideas that are not yet kept."
    )
    pages_to_transcribe: int = Field(0, description="How many pages the vision model is likely to read.")
    within_limit: bool = Field(True, description="Whether the limits are likely to suffice.")
    message: str = Field("", description="The same in words.")


def estimate(
    request: JobRequest,
    settings: Settings,
    known: Mapping[str, Provider],
    material: Sequence[Passage],
    kept: Collection[str] = (),
    names: Mapping[str, str] | None = None,
    unread: Sequence[UnreadPage] = (),
) -> Estimate:
    """`known` are the providers as their servers describe them. Slow for a long material."""
    terms = job_settings_for(request, settings)
    unread = unread if terms.vision or not material else ()
    workload = Workload(request, settings, terms, known, material, kept, names or {}, unread)
    allowance = page_allowance(workload) if unread and terms.vision else None
    # A job that has no text cannot do without transcripts.
    pages = (allowance.pages if allowance else 0) or (0 if material else len(unread))
    providers, (reading, rest) = workload.providers, workload.of(pages)
    rest += transcribing(pages)
    first, whole = bill_for(reading, providers), bill_for(reading + rest, providers)
    found = Estimate(
        tokens=round(whole.tokens, -2),
        cost_usd=None if whole.unpriced else whole.dollars,
        models=list(dict.fromkeys(providers[each.role].model for each in rest if each.role in providers)),
        max_cost_usd=float(terms.max_cost_usd),
        max_tokens=terms.max_tokens,
        reading_tokens=round(first.tokens, -2),
        pages_to_transcribe=pages,
        within_limit=whole.fits(terms) and bool(material or not allowance or allowance.pages),
    )
    found.message = in_words(found)
    if pages:
        found.message += f" That includes transcribing {pages} page{'s' * (pages > 1)}."
    if allowance and (left := len(unread) - allowance.pages):
        found.message += (
            f" To transcribe {'the other ' * (left < len(unread))}{left}, raise {allowance.setting}."
        )
    if not whole.fits(terms):
        found.message += f" {_shortfall(first, whole, terms)}"
    return found


def in_words(found: Estimate) -> str:
    if not found.tokens:
        return "No model is set, so this costs nothing."
    size = f"About {found.tokens:,} tokens with {' and '.join(found.models) or 'the model of the workers'}"
    if found.cost_usd is None:
        limit = f"The limit is {found.max_tokens:,} tokens." if found.models else ""
        return f"{size}, at a price that is not known. {limit}".strip()
    if not found.cost_usd:
        return f"{size}, at no cost."
    cost = f"{found.cost_usd:.{2 if found.cost_usd >= 0.1 else 4}f}"
    return f"{size}: ${cost}. The limit is ${found.max_cost_usd:g}."


def _shortfall(reading: Bill, whole: Bill, terms: JobSettings) -> str:
    setting = "--max-cost" if whole.dollars > terms.max_cost_usd else "REDRAFT_MAX_TOKENS"
    if reading.fits(terms):
        return f"That is too little, so the job may stop short. Raise {setting}."
    return (
        "Reading the material for its ideas takes more than that, so the job would stop before it writes. "
        f"Raise {setting}, or name pages or a topic."
    )
