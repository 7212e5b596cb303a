"""Rounds in which no batch waits for another. Only what needs the whole draft waits for all of them."""

import asyncio
from collections.abc import Iterable

from activities.messages.loop import (
    WRITE_AND_CHECK,
    CritiqueResult,
    EarlyRepair,
    Part,
    WriteInput,
    WrittenBatch,
)
from redraft.critics.loop import Batch, Round, batch_of
from redraft.jobs.status import Failure
from workflows.limits import Limits
from workflows.rounds import ask_critics, check_rules


class _BatchAtWork:
    """A batch that is being written. Each of its parts goes to the item critics as soon as it is there."""

    def __init__(self, round: Round, batch: Batch, limits: Limits, early: EarlyRepair | None = None) -> None:
        self.item_ids, self.is_wanted = batch.item_ids, True
        self._round, self._limits = round, limits
        self._critiques: dict[str, asyncio.Task[list[CritiqueResult]]] = {}
        # An early repair may prove needless, so its failures are the job's only once a round takes it over.
        self._failures = [] if early else limits.failures
        given = WriteInput(**dict(round), item_ids=batch.item_ids, early=early)
        verb = "Repair" if round.base_id or early else "Write"
        self.writing = asyncio.create_task(self._write(given, f"{verb} {batch.label}"))

    async def _write(self, given: WriteInput, summary: str) -> WrittenBatch | None:
        written = await self._limits.one(
            self._limits.model_call(WRITE_AND_CHECK, given, summary), self._failed
        )
        for part in written.parts if written and self.is_wanted else []:
            self.critiques_of(part)
        return written

    def critiques_of(self, part: Part) -> asyncio.Task[list[CritiqueResult]]:
        """Asks the part's critics, unless they have been asked."""
        if part.draft_id not in self._critiques:
            asking = ask_critics(self._round, part.for_critics, self._limits, part.draft_id, self._failed)
            self._critiques[part.draft_id] = asyncio.create_task(asking)
        return self._critiques[part.draft_id]

    def count_failures(self) -> None:
        self._limits.failures.extend(self._failures)
        self._failures = self._limits.failures

    def _failed(self, failure: Failure) -> None:
        self._failures.append(failure)

    async def ended(self) -> None:
        await self.writing
        for critiques in self._critiques.values():
            await critiques


class BatchRounds:
    """What fails in the first round is repaired at once, and the second round takes those repairs over.

    Later repairs wait for their round: an item that fails twice takes a spare idea, of which all items draw.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._started: list[_BatchAtWork] = []
        self._early_repairs: list[_BatchAtWork] = []

    async def run(self, round: Round, batches: list[Batch], needing_whole: list[str]) -> list[str] | None:
        """Returns the critics' tasks, or None if the round has no draft."""
        taken_over = self._take_over(
            {each for batch in batches for each in batch.item_ids} - {*needing_whole}
        )
        begun = {item_id for work in taken_over for item_id in work.item_ids}
        rest = [[each for each in batch.item_ids if each not in begun] for batch in batches]
        works = taken_over + [self._start(round, item_ids) for item_ids in rest if item_ids]
        following = [asyncio.create_task(self._follow(round, work, works)) for work in works]
        written = [batch for work in works if (batch := await work.writing)]
        of_whole = await self._criticise_whole(round, written) if written else None
        of_parts = [critique for each in following for critique in await each]
        return None if of_whole is None else [critique.task_id for critique in of_parts + of_whole]

    def hand_on(self, part: Part) -> None:
        """For a part of the exam that one call is writing. It counts only if the finished reply holds it."""
        for work in self._started[:1]:
            if not work.writing.done():
                work.critiques_of(part)

    async def end(self) -> None:
        """Lets the calls end that no round has used, so that each is booked at what it cost."""
        self._take_over(set())
        for work in self._started:
            await work.ended()

    def _start(self, round: Round, item_ids: list[str], early: EarlyRepair | None = None) -> _BatchAtWork:
        self._started.append(work := _BatchAtWork(round, batch_of(item_ids), self._limits, early))
        return work

    def _take_over(self, item_ids: set[str]) -> list[_BatchAtWork]:
        """The early repairs of these items alone. Any other was not told of every fault, and is dropped."""
        repairs, self._early_repairs = self._early_repairs, []
        for work in repairs:
            work.is_wanted = item_ids.issuperset(work.item_ids)
            if work.is_wanted:
                work.count_failures()
        return [work for work in repairs if work.is_wanted]

    async def _follow(
        self, round: Round, work: _BatchAtWork, works: list[_BatchAtWork]
    ) -> list[CritiqueResult]:
        if not (written := await work.writing):
            return []

        def repair(part: Part, item_ids: Iterable[str], critiques: list[CritiqueResult]) -> None:
            failed = [each for each in work.item_ids if each in item_ids]
            if failed and written.may_repair_early and not self._limits.reached:
                so_far = [each.writing.result() for each in works if each.writing.done()]
                early = EarlyRepair(
                    part_id=part.draft_id,
                    critic_tasks=[critique.task_id for critique in critiques],
                    writing_tasks=[batch.task_id for batch in so_far if batch],
                )
                later = round.model_copy(update={"iteration": round.iteration + 1})
                self._early_repairs.append(self._start(later, failed, early))

        async def follow_part(part: Part) -> list[CritiqueResult]:
            repair(part, part.failed, [])
            critiques = await work.critiques_of(part)
            failed = {item_id for critique in critiques for item_id in critique.failed}
            repair(part, failed.difference(*(critique.idea_at_fault for critique in critiques)), critiques)
            return critiques

        return [each for own in await asyncio.gather(*map(follow_part, written.parts)) for each in own]

    async def _criticise_whole(
        self, round: Round, written: list[WrittenBatch]
    ) -> list[CritiqueResult] | None:
        """The rules on all items together, and then whichever critics the parts have not asked."""
        checked = await check_rules(round, [batch.task_id for batch in written])
        if not checked.items:
            return None
        asked = {
            (batch.critic, item_id)
            for each in written
            for part in each.parts
            for batch in part.for_critics
            for item_id in batch.item_ids
        }
        rest = [
            batch.model_copy(update=dict(batch_of(item_ids)))
            for batch in checked.for_critics
            if (item_ids := [each for each in batch.item_ids if (batch.critic, each) not in asked])
        ]
        return await ask_critics(round, rest, self._limits)
