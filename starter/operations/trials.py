"""Each role's own work, on one short passage. A trial raises what would stop a job."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from redraft.critics.critic import Submission
from redraft.critics.registry import CRITICS
from redraft.critics.verdict import Outcome
from redraft.errors import BadInput, BadReply, TooLong
from redraft.jobs.request import JobRequest
from redraft.jobs.settings import Standards
from redraft.judging.comparing import compare
from redraft.judging.judgement import Candidate, Contest, Rubric
from redraft.llm.gateway import Model
from redraft.materials.page_pictures import page_picture
from redraft.materials.transcribing import read_picture
from redraft.questions.draft import Item, Question, QuestionType
from redraft.questions.evidence import Passage, Source
from redraft.questions.plan import Assignment, Brief, Part, Plan
from redraft.review.feedback.understanding import understand
from redraft.settings.sections import Role, Skill
from redraft.store.database import Database
from redraft.writing import whole_exam
from redraft.writing.briefing import make_brief
from redraft.writing.context import WritingContext
from redraft.writing.first_calls import LEAST_WINDOW
from redraft.writing.ideas import find_ideas
from redraft.writing.planner import make_plan
from redraft.writing.skills import CHAT, EXAM, SUMMARY, registry
from redraft.writing.writer import write

# About as long as a question's passage may be, so that a window too small for a job is too small here.
PASSAGE = Passage(
    id="tides",
    material_id="tides",
    material_title="Tides",
    location="Tides",
    text="""\
Tides are the regular rise and fall of the sea, caused mainly by the gravity of the Moon. The Moon pulls \
hardest on the water that is nearest to it, and least on the water on the far side of the Earth. This \
difference stretches the oceans into two bulges, so most coasts have two high tides a day.
The Sun also raises tides, but they are less than half as strong because it is so far away. A spring tide \
is an unusually large tide that occurs when the Sun and the Moon are in line, at new moon and at full moon. \
A neap tide is an unusually small tide that occurs when they pull at right angles to each other.
The tidal range is the difference in height between high water and low water. It is less than a metre in \
the open ocean, but a bay that narrows like a funnel can raise it to more than ten metres. Animals that \
live between the two water marks must survive both drying air and breaking waves.""",
)
_QUESTION = Question(
    id="q1",
    type=QuestionType.MULTIPLE_CHOICE,
    text="What is the main cause of the tides?",
    options={"A": "The Moon's gravity", "B": "The Sun's heat", "C": "The trade winds", "D": "Ocean currents"},
    answer="A",
    source=Source.within(PASSAGE, PASSAGE.text.partition(". ")[0] + "."),
)
_COMPUTED = _QUESTION.model_copy(
    update={
        "text": "High water is at 7 m and low water at 2 m. What is the tidal range?",
        "options": {"A": "5 m", "B": "9 m", "C": "4.5 m", "D": "14 m"},
    }
)
_PAGE = b"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 60>> stream
BT /F 14 Tf 20 45 Td (The tide rose by 47 cm at noon.) Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
"""


@dataclass(frozen=True)
class RoleTrials:
    model: Model
    database: Database
    standards: Standards

    def of(self, role: Role) -> Callable[[], Awaitable[object]]:
        by_role: dict[Role, Callable[[], Awaitable[object]]] = {
            Role.WRITER: self.writing,
            Role.CRITIC: self.checking,
            Role.EVALUATOR: self.checking,
            Role.FEEDBACK: lambda: understand(self.database, self.model, ["Make question 1 shorter."]),
            Role.JUDGE: self.judging,
            Role.EMBEDDING: lambda: self.model.embed([PASSAGE.text]),
            Role.VISION: self.transcribing,
        }
        return by_role[role]

    async def one_question(self) -> None:
        await self._write(self._brief(EXAM, [_QUESTION.type]))

    async def writing(self) -> None:
        # A job goes on without ideas, and code then chooses its passages.
        with suppress(BadReply, TooLong):
            reading = await find_ideas(self.model, self.database, [PASSAGE])
            if reading.ideas and self.model.provider.context_tokens >= LEAST_WINDOW:
                brief = self._brief(EXAM, [_QUESTION.type]).model_copy(update={"ideas": reading.ideas})
                await whole_exam.write_whole_exam(self.model, WritingContext(brief, [], [PASSAGE]))
        for kind in QuestionType:
            await self._write(self._brief(EXAM, [kind]))
        for skill in (SUMMARY, CHAT):
            await self._write(self._brief(skill))
        request = JobRequest(unique_content_id=[PASSAGE.id], prompt="Something to warm up a tired class")
        # A plain request needs no model to plan it.
        with suppress(BadReply, BadInput):
            await make_plan(request, registry([]), [PASSAGE], self.model)

    async def checking(self) -> None:
        brief = self._brief(EXAM, [_QUESTION.type])
        for name, critic in CRITICS.items():
            question = next(filter(critic.concerns, (_QUESTION, _COMPUTED)), None)
            if critic.part_of not in self.standards.critics or not question:
                continue
            opinions = await critic.judge(self.model, Submission([question], brief, self.standards))
            if all(each.outcome is Outcome.UNRATED for each in opinions[question.id]):
                raise self._unusable(f"gave no usable verdict as the {name} critic")

    async def judging(self) -> None:
        candidates = [Candidate(text=text) for text in ("The Moon's gravity.", "The wind.")]
        # Each rubric's criteria make a schema of its own.
        for rubric in (Rubric.SOLUTION, Rubric.TEACHING, Rubric.REVISION):
            contest = Contest(
                problem=_QUESTION.text, candidates=candidates, rubric=rubric, source=PASSAGE.text
            )
            await compare(self.model, contest, 0, 1)

    async def transcribing(self) -> None:
        picture = await asyncio.to_thread(page_picture, _PAGE, 1, longest_side=600)
        if "47" not in (await read_picture(self.model, picture)).model_dump_json():
            raise self._unusable("misread a picture of one sentence")

    def _brief(self, skill: Skill, kinds: Sequence[QuestionType] = ()) -> Brief:
        parts = [Part(type=kind, count=1) for kind in kinds]
        plan = Plan(skill=skill, title=PASSAGE.material_title, language="en", parts=parts, points=2)
        return make_brief("On the tides", plan, [PASSAGE], self.model.provider.context_tokens, seed="")

    async def _write(self, brief: Brief) -> list[Item]:
        assignments = [Assignment(slot=slot) for slot in brief.slots]
        if not (items := await write(self.model, WritingContext(brief, [], [PASSAGE]), assignments)):
            raise self._unusable("wrote nothing usable")
        return items

    def _unusable(self, what: str) -> BadReply:
        model = self.model
        return BadReply(
            f"{model.provider.model} {what}. Choose a stronger model with {model.setting('model')}."
        )
