"""Ten questions by each of Redraft's writers, by the peer and by a chat.

They spend nearly all of their time waiting, so they run side by side, each against a stand-in of its own.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from statistics import median

from benchmarks.contenders import Peer, Redraft, chat, completed, running_peer, running_redraft
from benchmarks.rig import longest_chain, provider, row, seconds_of, spread
from benchmarks.script import FAILING, Script
from redraft.jobs.records import find_job
from tests.stand_in.server import Call

# The first two are the defaults for a model with that window.
WRITERS: dict[str, dict[str, int]] = {
    "batches": {"context_tokens": 32_768},
    "one call": {"context_tokens": 128_000},
    "batches with a choice": {"context_tokens": 128_000, "batch_size": 2},
}
# Whether each form of the peer has a writer for each question, and the target against it.
PEERS = {"the peer": (False, 0.5), "the faster peer": (True, 0.95)}
KNOWN, READING = "ideas known", "reading for ideas"
CHAT = ("the chat",)
_SECONDS_BETWEEN_STARTS = 1
_LINE = "{:<54}{:<14}{:<28}{}"

Name = tuple[str, ...]
# Redraft's jobs return the moment of their first checked question, if one shows before the end.
Job = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Run:
    began: float
    seconds: float
    first_seconds: float
    calls: list[Call]

    @property
    def tokens(self) -> int:
        return sum(call.prompt_tokens + call.completion_tokens for call in self.calls)


async def measure(repeats: int) -> list[bool]:
    with ExitStack() as stack:
        models: dict[Name, Script] = defaultdict(lambda: stack.enter_context(Script()))
        models[CHAT].failing = frozenset()
        # Ideas are kept for each server, so a job with a stand-in of its own has to read for them.
        providers = {
            _provider(writer, work): provider(models[writer, work], **settings)
            for writer, settings in WRITERS.items()
            for work in (KNOWN, READING)
        }
        async with running_peer() as peer, running_redraft(**providers) as redraft:
            jobs = await _warmed_up(redraft, peer, models)

            async def runs_of(place: int, name: Name) -> list[Run]:
                await asyncio.sleep(place * _SECONDS_BETWEEN_STARTS)
                return [
                    await _run(models[name], jobs[name]) for _ in range(1 if READING in name else repeats)
                ]

            # The longest begin first.
            names = sorted(jobs, key=lambda name: (READING not in name, "one call" not in name))
            runs = dict(
                zip(names, await asyncio.gather(*map(runs_of, range(len(names)), names)), strict=True)
            )
            _describe({name: runs[name] for name in jobs})
            met = [each for writer in WRITERS for each in _rows(writer, runs)]
            return met + await _growth(redraft, models["batches", KNOWN])


async def _warmed_up(redraft: Redraft, peer: Peer, models: dict[Name, Script]) -> dict[Name, Job]:
    """A first job of each kind loads its libraries and finds the ideas."""
    jobs: dict[Name, Job] = {CHAT: partial(chat, models[CHAT])}
    readings = set()
    for writer in WRITERS:
        with (model := models[writer, KNOWN]).at_once():
            await redraft.exam(10, _provider(writer, KNOWN))
        assert bool(model.calls_of("WholeExam")) == (writer == "one call")
        assert bool(model.calls_of("ChosenIdeas")) == ("choice" in writer)
        readings.add(tuple(call.user for call in model.calls_of("KeyIdeas")))
        for work in (KNOWN, READING):
            jobs[writer, work] = partial(_watched, redraft, _provider(writer, work))
    assert len(readings) == 1, "The peer can be given the same reading only if all writers have the same"
    sections = [*readings.pop()]
    for form, (fan_out, _) in PEERS.items():
        with (model := models[form, KNOWN]).at_once():
            ideas = await peer.exam(model, sections, [], fan_out=fan_out)
        jobs[form, KNOWN] = partial(peer.exam, model, [], ideas, fan_out=fan_out)
        jobs[form, READING] = partial(peer.exam, models[form, READING], sections, [], fan_out=fan_out)
    return jobs


def _provider(writer: str, work: str) -> str:
    return f"{writer} {work}".replace(" ", "_")


async def _watched(redraft: Redraft, provider: str) -> float | None:
    job = await redraft.start(10, provider)
    ending, first = asyncio.create_task(completed(job)), None
    while not (first or ending.done()):
        record = await find_job(redraft.database, job.id)
        if record and record.progress and any(item.state == "checked" for item in record.progress.items):
            first = time.monotonic()
        await asyncio.wait([ending], timeout=0.1)
    await ending
    return first


async def _run(model: Script, job: Job) -> Run:
    model.calls.clear()
    model.repaired.clear()
    began = time.monotonic()
    first = await job()
    ended = time.monotonic()
    assert sorted(model.repaired) == sorted(model.failing), model.repaired
    return Run(began, ended - began, (first if isinstance(first, float) else ended) - began, [*model.calls])


def _describe(runs: dict[Name, list[Run]]) -> None:
    print(_LINE.format("Ten questions, and the last run's longest chain", "Calls", "Tokens", "Seconds"))
    for name, own in runs.items():
        figures = zip(*((len(run.calls), run.tokens, run.seconds) for run in own), strict=True)
        print(_LINE.format(", ".join(name), *map(spread, figures)))
        for call in [] if READING in name else longest_chain(own[-1].calls):
            print(
                f"    from {call.started - own[-1].began:4.1f} s to {call.ended - own[-1].began:4.1f} s: "
                f"{call.schema or 'no schema'}, "
                f"{call.prompt_tokens:,} read, {call.completion_tokens:,} written"
            )


def _rows(writer: str, runs: dict[Name, list[Run]]) -> list[bool]:
    own, met = runs[writer, KNOWN], []
    print(f"\nWritten in {writer}, with two repairs, and with the ideas known unless a row says otherwise")
    for form, (_, most) in PEERS.items():
        met.append(row(f"{writer}: time against {form}", _over(own, runs[form, KNOWN]), most))
    chains = [run.seconds / seconds_of(longest_chain(run.calls)) for run in own]
    met += [
        row(
            f"{writer}: the first checked question against the chat's reply",
            _over(own, runs[CHAT], "first_seconds"),
            0.7,
        ),
        row(f"{writer}: the whole checked exam against the chat's reply", _over(own, runs[CHAT]), 2),
        row(f"{writer}: a job's time over its longest chain of model calls", chains, 1.1),
    ]
    for form in PEERS:
        row(
            f"{writer}: time against {form}, both {READING}",
            _over(runs[writer, READING], runs[form, READING]),
        )
    row(f"{writer}: tokens against the peer", _over(own, runs["the peer", KNOWN], "tokens"))
    row(f"{writer}: tokens against the chat", _over(own, runs[CHAT], "tokens"))
    return met


async def _growth(redraft: Redraft, model: Script) -> list[bool]:
    name = _provider("batches", KNOWN)

    async def tokens(count: int, failing: frozenset[str] = frozenset()) -> int:
        model.failing = failing
        return (await _run(model, partial(redraft.exam, count, name))).tokens

    async def to_repair(count: int) -> int:
        return await tokens(count, frozenset({"q2", "q4"})) - await tokens(count)

    with model.at_once():
        model.failing = FAILING
        histories = await redraft.histories(await redraft.exam(10, name))
        # A longer exam first reads for more ideas.
        await tokens(20)
        repair = await to_repair(20) / await to_repair(5)
    size = sum(event.ByteSize() for history in histories for event in history.events)
    print()
    return [
        row("batches: tokens to repair 2 of 20, against 2 of 5", [repair], 1.2),
        row("batches: history of ten questions with two repairs, KB", [size / 1000], 150),
    ]


def _over(runs: list[Run], others: list[Run], field: str = "seconds") -> list[float]:
    return [getattr(run, field) / median(getattr(other, field) for other in others) for run in runs]
