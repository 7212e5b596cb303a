"""How an exam's first draft is shared among calls, and how much the writer may choose in them."""

from math import ceil

from redraft.jobs.settings import JobSettings
from redraft.questions.plan import Brief, Plan
from redraft.settings.provider import Provider
from redraft.writing.other_ideas import with_other_ideas

# A model with less is a small one, which does better with one small task at a time.
LEAST_WINDOW = 64_000
MOST_IN_ONE_CALL = 15
# Single questions would be ready little sooner, and each would pay for all the instructions.
_SMALLEST_BATCH = 2


def chooses_ideas(writer: Provider, terms: JobSettings) -> bool:
    """Rival drafts are compared question by question, so they must be on the same ideas."""
    return writer.context_tokens >= LEAST_WINDOW and terms.candidates == 1


def suits_one_call(plan: Plan, writer: Provider, terms: JobSettings) -> bool:
    is_free = not plan.rows and not _states_batch_size(writer)
    return chooses_ideas(writer, terms) and is_free and 1 < plan.question_count <= MOST_IN_ONE_CALL


def for_writer(brief: Brief, writer: Provider, terms: JobSettings) -> Brief:
    """The planned exam, with as much choice of ideas as this writer is to have."""
    if suits_one_call(brief.plan, writer, terms) and len(brief.slots) <= len(brief.ideas):
        return brief.model_copy(update={"in_one_call": True})
    return with_other_ideas(brief) if chooses_ideas(writer, terms) else brief


def first_batch_size(questions: int, writer: Provider, terms: JobSettings) -> int:
    """Writing is most of a job's time, so batches are as small as the writer can take side by side."""
    if writer.calls_per_minute or _states_batch_size(writer):
        return terms.batch_size
    spread = ceil(questions * terms.candidates / writer.max_concurrency)
    return min(terms.batch_size, max(_SMALLEST_BATCH, spread))


def _states_batch_size(writer: Provider) -> bool:
    return "batch_size" in writer.model_fields_set
