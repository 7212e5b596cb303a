"""Experiments, and their trials as they end."""

import sqlalchemy as sa

from redraft.errors import NotFound
from redraft.ids import experiment_of
from redraft.jobs.ledger import job_usage
from redraft.jobs.status import Usage
from redraft.research.experiments.experiment import Experiment, Trial, total
from redraft.store.database import Database
from redraft.store.tables import experiments, jobs, trials


async def save_experiment(database: Database, experiment: Experiment) -> None:
    body = experiment.model_dump(mode="json")
    await database.write(database.insert_new(experiments, id=experiment.id, body=body))


async def load_experiment(database: Database, experiment_id: str) -> Experiment:
    if body := await database.value(experiments.c.body, experiment_id):
        return Experiment.model_validate(body)
    raise NotFound(
        f"The store holds no experiment {experiment_id!r}. "
        "Check the id, and REDRAFT_DATABASE_URL or REDRAFT_HOME."
    )


async def experiment_identity(database: Database, job_id: str) -> str | None:
    """Who started the experiment that has a job with this id."""
    body = await database.value(experiments.c.body, experiment_of(job_id) or "")
    return body.get("identity") if body else None


async def save_trial(database: Database, trial: Trial) -> None:
    key = {"experiment_id": trial.id.experiment_id, "case_number": trial.id.case, "repeat": trial.id.repeat}
    await database.write(database.upsert(trials, **key, body=trial.model_dump(mode="json")))


async def load_trials(database: Database, experiment_id: str) -> list[Trial]:
    query = sa.select(trials.c.body).where(trials.c.experiment_id == experiment_id)
    rows = await database.rows(query.order_by(trials.c.case_number, trials.c.repeat))
    return [Trial.model_validate(row["body"]) for row in rows]


async def count_trials(database: Database, experiment_id: str) -> int:
    query = sa.select(sa.func.count().label("ended")).where(trials.c.experiment_id == experiment_id)
    return int((await database.rows(query))[0]["ended"])


async def experiment_usage(database: Database, experiment_id: str) -> Usage:
    """Of all its jobs, also those of trials that failed or were cancelled."""
    own = jobs.c.experiment_config["experiment_id"].as_string() == experiment_id
    rows = await database.rows(sa.select(jobs.c.id).where(own))
    return total([await job_usage(database, row["id"]) for row in rows])
