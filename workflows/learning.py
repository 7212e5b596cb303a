"""What the daily Schedule starts."""

from temporalio import workflow

from activities.learning import Learned, Learning, LearningRun
from workflows.steps import step

LEARNING_SECONDS = 600


@workflow.defn
class RedraftLearning:
    @workflow.run
    async def run(self) -> Learned:
        run = LearningRun(at=workflow.now())
        return await step(Learning.learn_patterns, run, "Learn from the reviews", LEARNING_SECONDS)
