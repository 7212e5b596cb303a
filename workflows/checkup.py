"""Proves that both task queues are served. Temporal's own list of workers keeps a dead one for minutes."""

from temporalio import workflow

from activities.checkup import Answer, Checkup
from workflows.steps import model_step


@workflow.defn
class RedraftCheckup:
    @workflow.run
    async def run(self, token_id: str) -> Answer:
        return await model_step(Checkup.answer_checkup, token_id, "Answer the doctor", 0)
