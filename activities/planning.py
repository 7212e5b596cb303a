"""Plans a job and finds the passages to write it from."""

import asyncio
from functools import partial

from activities.base import Activities
from activities.messages import loop as messages
from activities.writing import Written
from redraft.critics.loop import batch_of, batches
from redraft.critics.queries import load_draft, load_first_draft
from redraft.errors import BadInput, TopicNotCovered
from redraft.identity import Actor
from redraft.jobs.progress import note_progress
from redraft.jobs.records import JobRecord, load_job, save_plan
from redraft.jobs.status import Progress
from redraft.jobs.tasks import Task, recorded
from redraft.llm.gateway import Model
from redraft.llm.prices import has_price
from redraft.materials.queries import material_info
from redraft.materials.scope import file_names
from redraft.questions.draft import Question
from redraft.questions.plan import Idea, Plan
from redraft.review.learning.defaults import user_defaults
from redraft.settings.sections import DisplayType, Role
from redraft.writing.blueprint.places import Course
from redraft.writing.briefing import make_brief, make_fresh_brief, queries_of, without_excluded
from redraft.writing.coverage import outline_of
from redraft.writing.exam_plan import plan_exam
from redraft.writing.first_calls import first_batch_size, for_writer
from redraft.writing.ideas import Reading, Section, for_rows, on_topics, read_sections, without_doubts
from redraft.writing.job_settings import selections_of
from redraft.writing.planner import make_plan
from redraft.writing.skills import registry


class PlanningActivities(Activities):
    @messages.PLAN.defn
    async def plan(self, given: messages.PlanInput) -> str:
        """Returns the plan in a line, for the history."""
        job = await load_job(self.database, given.job_id)
        await self.check_limit(job)
        await note_progress(self.database, job, Progress(step="planning"))
        async with recorded(self.database, Task(_plan_id(job), job.id, "planner", 0)) as task:
            warnings = await self._warnings(job)
            model = self.model(job, Role.WRITER, job.id, task.id)
            skills = registry(self.settings.skills)
            material = await self.material(job)
            names = await file_names(self.database, job.request.selections)
            task.output = planned = await make_plan(
                job.request, skills, material, model, job.terms.parsed, names
            )
            rollout = self.settings.learning_rollout
            if model and not job.request.experiment:
                plan, user_id = planned.plan, Actor(job.identity, job.request.user_id).user
                plan.style = await user_defaults(self.database, job.id, user_id, plan, rollout)
            await save_plan(self.database, job, planned.plan, warnings + planned.warnings)
        await self._outline(await load_job(self.database, job.id))
        counts = [f"{part.count} {part.type.replace('_', ' ')}" for part in planned.plan.parts]
        return ", ".join([planned.plan.skill.name, *counts, f"in {planned.plan.language}"])

    @messages.RETRIEVE.defn
    async def retrieve(self, given: messages.RetrieveInput) -> messages.RetrieveResult:
        job = await load_job(self.database, given.job_id)
        assert job.plan is not None
        iteration = given.iteration
        await note_progress(self.database, job, Progress(step="retrieving", iteration=iteration))
        task = Task(f"{job.id}/{iteration}/retrieve", job.id, "retriever", iteration, _plan_id(job))
        async with recorded(self.database, task):
            # Critics read what the writer read, so the smaller window decides.
            models = [self.model(job, role, job.id, task.id) for role in (Role.WRITER, Role.CRITIC)]
            writer, critic = [model and await model.met() for model in models]
            window = min((each.context_tokens for each in (writer, critic) if each), default=None)
            material = await self.material(job)
            names = await file_names(self.database, job.request.selections) if job.plan.rows else {}
            scopes = Course(material, names).scopes(job.plan.rows)
            topics = dict.fromkeys(scope.topic for scope in scopes.values() if scope.topic)
            queries = [*queries_of(job.request.prompt, job.plan), *topics]
            closeness = await self.closeness(job, queries, material, job.id, task.id)
            make = partial(
                make_brief,
                job.request.prompt,
                job.plan,
                context_tokens=window,
                seed=_seed(job),
                closeness=closeness,
                scopes=scopes,
                has_model=bool(models[0]),
            )
            avoided, shape = await self._avoided(job), job.plan.skill.display_type
            ideas: list[Idea] = []
            uncovered: dict[int, str] = {}
            if models[0] and writer and shape is not DisplayType.TEXT:
                plan, own_window = job.plan, writer.context_tokens
                if plan.rows:
                    sections, uncovered = for_rows(material, plan.rows, scopes, own_window, closeness)
                else:
                    sections = on_topics(material, plan.topics, plan.question_count, own_window, closeness)
                if not sections:
                    raise _no_row_met(plan, uncovered)
                reading = await self._read_ideas(job, plan, models[0], sections)
                material, ideas = without_doubts(material, reading), reading.ideas
            material, ideas = without_excluded(job.plan, material, ideas)
            if ideas and writer and window and shape is DisplayType.EXAM:
                planning = (job.request.prompt, job.plan, material, ideas, avoided, window // 8, _seed(job))
                brief = await asyncio.to_thread(plan_exam, *planning, scopes)
                brief = await asyncio.to_thread(for_writer, brief, writer, job.terms)
            else:
                brief = await asyncio.to_thread(make_fresh_brief, make, material, avoided)
                brief.ideas = [idea for idea in ideas if idea.passage_ids[0] in brief.passages]
            brief.row_notes |= uncovered
            if job.plan.rows and not brief.slots:
                raise _no_row_met(job.plan, brief.row_notes)
            task.output = brief
        whole = [batch_of([slot.id for slot in brief.slots])]
        size = first_batch_size(len(brief.slots), writer, job.terms) if writer else None
        return messages.RetrieveResult(
            brief_id=task.id,
            passages=len(brief.passages),
            batches=whole if brief.in_one_call else batches(brief.slots, job.terms, size),
        )

    @messages.ADOPT_FIRST_DRAFT.defn
    async def adopt_first_draft(self, given: messages.PlanInput) -> messages.RetrieveResult:
        """Records a given draft as if the job had planned, retrieved and written it."""
        job = await load_job(self.database, given.job_id)
        await self.check_limit(job)
        first = await load_first_draft(self.database, job.request.first_draft or "")
        async with recorded(self.database, Task(_plan_id(job), job.id, "planner", 0, output=first.brief)):
            await save_plan(self.database, job, first.brief.plan, first.warnings + await self._warnings(job))
        await self._outline(job)
        tasks = []
        for batch in batches(first.brief.slots, job.terms):
            items = Written(items=[item for item in first.items if item.id in batch.item_ids])
            task = Task(
                f"{job.id}/1/given/{batch.item_ids[0]}", job.id, "first_draft", 1, _plan_id(job), items
            )
            async with recorded(self.database, task):
                tasks.append(task.id)
        return messages.RetrieveResult(
            brief_id=_plan_id(job), passages=len(first.brief.passages), batches=[], writing_tasks=tasks
        )

    async def _read_ideas(self, job: JobRecord, plan: Plan, model: Model, sections: list[Section]) -> Reading:
        """It holds no idea where the model is too weak to quote any, and code then chooses the passages."""
        reading = await read_sections(model, self.database, sections)
        if not (reading.ideas or reading.unfounded):
            raise TopicNotCovered(
                f"{model.provider.model} found no idea to teach there. Choose other pages or topics."
            )
        if not reading.ideas:
            reading.warnings.append(
                f"{model.provider.model} named no idea with a real quote, so code chose the passages."
            )
        elif len(reading.ideas) < plan.question_count:
            reading.warnings.append(
                f"The material holds {len(reading.ideas)} key ideas, and each is asked at two levels at most."
            )
        if reading.warnings:
            await save_plan(self.database, job, plan, reading.warnings)
        return reading

    async def _outline(self, job: JobRecord) -> None:
        """Kept with the job, so that its coverage can be told after the material is forgotten."""
        pictures = [
            (info, [page for page in info.picture_pages if selection.includes(page)])
            for selection in selections_of(job.request, job.terms.parsed, job.plan)
            if (info := await material_info(self.database, selection.name))
        ]
        async with recorded(
            self.database, Task(f"{job.id}/outline", job.id, "outliner", 0, _plan_id(job))
        ) as task:
            task.output = outline_of(await self.material(job), pictures)

    async def _avoided(self, job: JobRecord) -> list[Question]:
        questions = []
        for job_id in job.request.avoid:
            earlier = await load_job(self.database, job_id)
            checked = await load_draft(self.database, earlier.draft_id) if earlier.draft_id else None
            if not (checked and checked.draft.questions):
                raise BadInput(f"Job {job_id} has no questions to avoid. Name a job that wrote an exam.")
            questions += checked.draft.questions
        if job.request.avoid_draft:
            kept = await load_first_draft(self.database, job.request.avoid_draft)
            questions += [item for item in kept.items if isinstance(item, Question)]
        return questions

    async def _warnings(self, job: JobRecord) -> list[str]:
        infos = [await material_info(self.database, each.name) for each in job.request.selections]
        warnings = [f"{info.file_name}: {warning}" for info in infos if info for warning in info.warnings]
        for role in job.terms.providers:
            model = self.model(job, role, job.id, _plan_id(job))
            if model and not await asyncio.to_thread(has_price, await model.met()):
                warnings.append(
                    f"No price is known for {model.provider.model}, so the job is held to "
                    f"{job.terms.max_tokens:,} tokens (REDRAFT_MAX_TOKENS) instead of a cost."
                )
        return warnings + job.request.left_out


def _no_row_met(plan: Plan, notes: dict[int, str]) -> TopicNotCovered:
    reasons = [
        f"Row {number} ({plan.rows[number - 1].label}): {note}" for number, note in sorted(notes.items())
    ]
    return TopicNotCovered(" ".join(["No row of the blueprint can be met.", *reasons[:5]]))


def _plan_id(job: JobRecord) -> str:
    return f"{job.id}/plan"


def _seed(job: JobRecord) -> str:
    tag = job.request.experiment
    return f"{tag.seed}/{tag.repeat}" if tag and tag.seed is not None else job.id
