"""Turns one upload into a material. Its bytes wait in the store, so any worker can read them."""

from temporalio import workflow

from activities.ingest import Reading
from workflows.steps import step

READING_SECONDS = 3 * 3600


@workflow.defn(failure_exception_types=[TypeError])
class RedraftIngest:
    @workflow.run
    async def run(self, material_id: str) -> None:
        await step(Reading.read_material, material_id, "Read and index the file", READING_SECONDS)
