"""What an id tells of the work that it belongs to."""

import re

_IN_CASE = re.compile(r"(.+)\.c\d+\.")


def job_of(own_id: str) -> str:
    """The id of a job's child workflow, or of one of its records, is the job's and then a slash."""
    return own_id.partition("/")[0]


def id_in_case(experiment_id: str, case: int, name: str) -> str:
    """For all work of an experiment or an evaluation, which `experiment_of` reads back."""
    return f"{experiment_id}.c{case}.{name}"


def experiment_of(job_id: str) -> str | None:
    return match[1] if (match := _IN_CASE.match(job_id)) else None
