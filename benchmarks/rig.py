"""A real server, store and worker with the stand-in as the model, in a temporary home."""

import json
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import structlog

from redraft.settings.loading import Settings, load_settings
from redraft.store.database import open_database
from starter.client.connection import connect_embedded
from starter.embedded.program import find_program
from starter.operations.collector import collect_less_often
from tests.classroom import Classroom
from tests.stand_in.server import Call, StandIn
from tests.stand_in.writers import script_model
from tests.temporal import running_server

LESSON = Path(__file__).parents[1] / "tests" / "lesson.md"


@asynccontextmanager
async def rig(latency: Callable[[int, int], float]) -> AsyncIterator[tuple[Classroom, StandIn]]:
    collect_less_often()  # As every worker that `redraft` starts does.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    with (
        TemporaryDirectory() as folder,
        running_server(find_program(load_settings()), Path(folder, "temporal")) as server,
        StandIn(latency) as model,
    ):
        script_model(model)
        client = await connect_embedded(server.address)
        home = Path(folder)
        settings = Settings(home=home, database_url=None)
        async with (
            open_database(settings) as database,
            Classroom(client, database, model, LESSON, home) as room,
        ):
            yield room, model


def longest_chain(calls: Sequence[Call]) -> list[Call]:
    """Of the chains in which each call began after the one before had ended, the one of the most seconds."""
    chains: list[list[Call]] = []
    for call in sorted((call for call in calls if call.ended), key=lambda call: call.started):
        before = (chain for chain in chains if chain[-1].ended <= call.started)
        chains.append([*max(before, key=seconds_of, default=[]), call])
    return max(chains, key=seconds_of, default=[])


def seconds_of(calls: Sequence[Call]) -> float:
    return sum(call.ended - call.started for call in calls)


def spread(values: Sequence[float]) -> str:
    """The median and, where they differ, the least and the most."""
    middle, low, high = (
        f"{each:,.0f}" if each >= 100 else f"{each:.3g}"
        for each in (median(values), min(values), max(values))
    )
    return middle if low == high else f"{middle} ({low} to {high})"


def row(name: str, values: Sequence[float], most: float | None = None, *, least: float | None = None) -> bool:
    """Prints a figure beside its target, and says whether the median meets it."""
    if most is not None:
        met, target = median(values) <= most, f"at most {most:g}"
    elif least is not None:
        met, target = median(values) >= least, f"at least {least:g}"
    else:
        print(f"{name:<75} {spread(values):<26}no target", flush=True)
        return True
    print(f"{name:<75} {spread(values):<26}{target:<16}{'met' if met else 'MISSED'}", flush=True)
    return met


def configured(folder: Path, providers: dict[str, dict[str, object]]) -> dict[str, str]:
    """The variable that gives a worker these providers."""
    (path := folder / "providers.yaml").write_text(json.dumps({"providers": providers}))
    return {"REDRAFT_CONFIG": str(path)}


def provider(model: StandIn, **fields: object) -> dict[str, object]:
    return {"base_url": model.url, "model": "stand-in", **fields}
