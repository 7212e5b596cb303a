"""What is recorded with a job so that its results can be compared and reproduced."""

import hashlib

from redraft.critics.registry import CRITICS
from redraft.jobs.records import ExperimentConfig
from redraft.jobs.request import WORKFLOW_TYPES, JobRequest, Purpose
from redraft.jobs.settings import JobSettings
from redraft.settings.loading import Settings
from redraft.writing import (
    context,
    exam,
    figures,
    ideas,
    mending,
    other_ideas,
    planner,
    prose,
    summary,
    whole_exam,
)
from redraft.writing.skills import registry


def experiment_config(request: JobRequest, job_settings: JobSettings, settings: Settings) -> ExperimentConfig:
    tag = request.experiment
    known = settings.all_providers
    providers = {role.value: known[name] for role, name in job_settings.providers.items() if name in known}
    return ExperimentConfig(
        workflow_type=_workflow_type(request, job_settings),
        experiment_id=tag.id if tag else None,
        repeat=tag.repeat if tag else None,
        seed=tag.seed if tag else None,
        mode=job_settings.standards.mode,
        models={
            role.value: job_settings.endpoints[name].model
            for role, name in job_settings.providers.items()
            if name in job_settings.endpoints
        },
        temperature={role: provider.temperature for role, provider in providers.items()},
        prompt_hashes=_prompt_hashes(settings) if providers else {},
    )


def _workflow_type(request: JobRequest, job_settings: JobSettings) -> str:
    """Of an experiment's jobs, only the arms carry the arms' types."""
    if request.purpose in (Purpose.FIRST_DRAFT, Purpose.EVALUATION):
        return request.purpose.value
    return WORKFLOW_TYPES[tuple(job_settings.standards.critics)]


def _prompt_hashes(settings: Settings) -> dict[str, str]:
    writer = [
        context.GROUND_RULES,
        exam.CRAFT,
        *exam.TYPE_TEXTS,
        exam.TASKS,
        whole_exam.TASKS,
        other_ideas.TASKS,
        figures.FIGURES,
        mending.MEND,
        summary.INSTRUCTIONS,
        prose.INSTRUCTIONS,
    ]
    prompts = {
        "planner": [planner.ROUTER],
        "reader": [ideas.READER],
        "writer": writer + [skill.prompt for skill in registry(settings.skills).values()],
        **{f"{name}_critic": list(critic.prompts) for name, critic in CRITICS.items()},
    }
    return {
        name: hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12] for name, texts in prompts.items()
    }
