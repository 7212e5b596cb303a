"""After a chaos run: holds the store against Temporal's histories, the senders and the model's own log."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

import sqlalchemy as sa
from temporalio.client import WorkflowHistory

from benchmarks.cluster import Cluster
from redraft.critics.registry import CRITICS
from redraft.ids import job_of
from redraft.jobs.ledger import NANODOLLARS
from redraft.jobs.space_rules import space_rules
from redraft.review.document_queries import job_document
from redraft.spaces import space_of
from redraft.store.database import Database
from redraft.store.tables import SPACE_TABLES
from tests.classroom import PRICE
from tests.stand_in.server import Call

Rows = dict[str, list[sa.RowMapping]]
# The kind of record that each activity leaves.
_STEPS = {"write": "write", "write_and_check": "write", "critique": "critique"}


def identity_of(act: str) -> str:
    """Each start and each racing action has a sender of its own, so that a mix-up shows."""
    return f"token:{act}"


async def audit(
    cluster: Cluster, signals: dict[str, set[str]], calls: Sequence[Call], secrets: Sequence[str]
) -> dict[str, int]:
    """The number of faults of each kind. `signals` has the request ids that Temporal accepted, by job."""
    rows: Rows = defaultdict(list)
    jobs, in_spaces = [], Counter()
    for database in await cluster.database.every_space():
        own = {table.name: await database.rows(sa.select(table)) for table in SPACE_TABLES}
        jobs += [await job_document(database, job["id"]) for job in own["orchestration_jobs"]]
        in_spaces.update(await _space(database, own))
        for name, found in own.items():
            rows[name] += found
    histories = [each async for each in cluster.client.list_workflows().map_histories()]
    for (status, reason), number in Counter((job.status, job.stop_reason) for job in jobs).most_common():
        print(f"{number:>6}  {status}, {reason}")
    outcomes = Counter(f"{row['kind']} {row['outcome']}" for row in rows["review_trail"])
    print(f"{sum(map(len, signals.values())):>6}  signals accepted: {dict(outcomes)}")
    acted = Counter(row["request_id"] for row in rows["review_trail"] if row["outcome"] != "refused")
    # A draft that its cost limit cut short may lack the question that feedback names.
    misaimed = {
        row["request_id"] for row in rows["review_trail"] if row["entry"]["reason"] == "no_such_question"
    }
    logs = [worker.log for worker in cluster.workers]
    everything = "".join([str(rows), *logs]).encode() + b"".join(
        event.SerializeToString() for history in histories for event in history.events
    )
    return {
        "jobs with no record": len(signals.keys() - {job.job_id for job in jobs}),
        "jobs that failed for another cause than the model or their limit": sum(
            bool(job.error) and job.error.type not in ("cost_limit", "model_unavailable") for job in jobs
        ),
        "workflows still running": (
            await cluster.client.count_workflows("ExecutionStatus = 'Running'")
        ).count,
        "signals that did not act exactly once": sum(
            acted[request_id] != 1 for accepted in signals.values() for request_id in accepted - misaimed
        ),
        "entries that no signal explains": len(acted.keys() - set().union(*signals.values())),
        **_records(rows, histories),
        **_spend(rows, calls),
        **in_spaces,
        **_identities(rows),
        "secrets in a history, a log or a record": sum(secret.encode() in everything for secret in secrets),
        "log lines that are not JSON": sum(not _is_json(line) for log in logs for line in log.splitlines()),
    }


async def _space(database: Database, rows: Rows) -> dict[str, int]:
    ledger, months, by_user = (
        sum(row["nanodollars"] for row in rows[name]) for name in ("model_calls", "spend_months", "spend")
    )
    budget = (await space_rules(database)).monthly_budget_usd
    print(
        f"        {database.space} spent ${months / NANODOLLARS:.3f}" + (f" of ${budget}" if budget else "")
    )
    return {
        "spaces whose spend differs from their ledger": int(not ledger == months == by_user),
        "months past their budget": sum(
            row["nanodollars"] > budget * NANODOLLARS for row in rows["spend_months"] if budget
        ),
        "calls and steps stored in another space": sum(
            space_of(row["job_id"]) != database.space for row in [*rows["model_calls"], *rows["agent_tasks"]]
        ),
    }


def _identities(rows: Rows) -> dict[str, int]:
    """A signal proves nobody. A refusal need not name its sender."""
    return {
        "jobs with a wrong identity": sum(
            job["identity"] != identity_of(job["id"]) for job in rows["orchestration_jobs"]
        ),
        "actions with a wrong identity": sum(
            row["entry"].get("identity") != (identity_of(act) if "-race-" in act else None)
            for row in rows["review_trail"]
            if (act := row["request_id"]) and row["outcome"] != "refused"
        ),
    }


def _records(rows: Rows, histories: list[WorkflowHistory]) -> dict[str, int]:
    numbers, versions, applied = defaultdict(list), defaultdict(list), Counter()
    for row in rows["review_trail"]:
        numbers[row["job_id"]].append(row["number"])
        applied[row["job_id"]] += row["outcome"] == "applied"
    for row in rows["versions"]:
        versions[row["job_id"]].append(row["number"])
    finished = sum((_finished_steps(history) for history in histories), Counter())
    stored = Counter(
        (row["job_id"], "write" if row["agent_name"] == "writer" else "critique")
        for row in rows["agent_tasks"]
        if row["agent_name"] in ("writer", *(f"{name}_critic" for name in CRITICS)) and not row["error"]
    )
    begun = sum((_begun_steps(history) for history in histories), Counter())
    evaluated = {row["task_id"] for row in rows["task_evaluations"]}
    return {
        "trails with a gap": sum(sorted(own) != list(range(1, len(own) + 1)) for own in numbers.values()),
        "jobs with a version too many or too few": sum(
            sorted(own) != list(range(1, applied[job_id] + 2)) for job_id, own in versions.items()
        ),
        "finished steps with no record": (finished - stored).total(),
        "records beyond the steps that were begun": (stored - begun).total(),
        "critics' records with no evaluation": sum(
            row["agent_name"].endswith("_critic") and not row["error"] and row["id"] not in evaluated
            for row in rows["agent_tasks"]
        ),
    }


def _scheduled(history: WorkflowHistory) -> dict[int, tuple[str, str]]:
    job_id = job_of(history.workflow_id)
    names = {
        event.event_id: event.activity_task_scheduled_event_attributes.activity_type.name
        for event in history.events
    }
    return {event_id: (job_id, _STEPS[name]) for event_id, name in names.items() if name in _STEPS}


def _begun_steps(history: WorkflowHistory) -> Counter[tuple[str, str]]:
    return Counter(_scheduled(history).values())


def _finished_steps(history: WorkflowHistory) -> Counter[tuple[str, str]]:
    ended = {event.activity_task_completed_event_attributes.scheduled_event_id for event in history.events}
    return Counter(step for event_id, step in _scheduled(history).items() if event_id in ended)


def _spend(rows: Rows, calls: Sequence[Call]) -> dict[str, int]:
    charged = Counter()
    for row in rows["model_calls"]:
        charged[row["budget_id"]] += row["nanodollars"]
    served = sum(
        1000 * (call.prompt_tokens * PRICE["input"] + call.completion_tokens * PRICE["output"])
        for call in calls
        if call.status == 200
    )
    print(f"        the model served ${served / 1e9:.2f}, and the ledger holds ${charged.total() / 1e9:.2f}")
    return {
        "budgets past their limit": sum(
            charged[row["id"]] > row["max_nanodollars"] for row in rows["budgets"]
        ),
        "budgets that differ from their calls": sum(
            charged[row["id"]] != row["nanodollars"] for row in rows["budgets"]
        ),
        "nanodollars served beyond the ledger": max(0, served - charged.total()),
    }


def _is_json(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except ValueError:
        return False
