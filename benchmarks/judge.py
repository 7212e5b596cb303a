"""The judge's own time in a tournament of 16; with `--all-pairs`, its history when 64 candidates all tie."""

import asyncio
import sys
import time

from benchmarks.rig import rig, row
from tests.stand_in.judge import script_judge

RUNS = 5
ROUNDS = 4
# Temporal ends a workflow that passes either.
MOST_EVENTS = 51_200
MOST_MEGABYTES = 50


def request(count: int, **rules: object) -> dict[str, object]:
    candidates = [{"text": "step " * length} for length in range(1, count + 1)]
    return {"problem": "Which is best?", "candidates": candidates, **rules}


async def tournament() -> bool:
    times = []
    async with rig(lambda read, written: 1) as (room, model):
        script_judge(model)
        # The worker's first call imports the model's client.
        await (await room.start_raw(request(2), workflow="RedraftJudge")).result()
        for _ in range(RUNS):
            began = time.monotonic()
            judgement = await (await room.start_raw(request(16), workflow="RedraftJudge")).result()
            times.append(time.monotonic() - began)
            assert judgement["winner"] == 15, judgement
    return row("Judge: seconds for 16 candidates at 1 s a call", times, 1.25 * ROUNDS)


async def all_pairs() -> bool:
    events, megabytes = [], []
    async with rig(lambda read, written: 0) as (room, model):
        script_judge(model, lambda problem, a, b: "tie")
        room.provider["max_concurrency"] = 64
        asked = request(64, strategy="all_pairs", max_cost_usd=100, timeout_seconds=3600)
        handle = await room.start_raw(asked, workflow="RedraftJudge")
        judgement = await handle.result()
        assert (judgement["metadata"]["ties"], len(model.calls)) == (2016, 4032), judgement["warnings"]
        run_id = None
        while run_id != "":
            run = room.client.get_workflow_handle(f"{handle.id}/judging", run_id=run_id)
            history = (await run.fetch_history()).events
            events.append(len(history))
            megabytes.append(sum(event.ByteSize() for event in history) / 2**20)
            run_id = history[0].workflow_execution_started_event_attributes.continued_execution_run_id
    name = f"Judge: 64 tied candidates, the largest of {len(events)} histories"
    events_met = row(f"{name}, events", [max(events)], MOST_EVENTS)
    return row(f"{name}, MiB", [max(megabytes)], MOST_MEGABYTES) and events_met


if __name__ == "__main__":
    sys.exit(not asyncio.run(all_pairs() if "--all-pairs" in sys.argv else tournament()))
