from decimal import Decimal

import pytest

from redraft.jobs.budgets import open_budget
from redraft.jobs.status import Account
from redraft.llm.gateway import Gateway
from redraft.settings.loading import Settings
from tests.stand_in.server import StandIn


@pytest.fixture
def server():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def connect(server, database):
    """Opens the budget `job` and gives `model(task_id)`. A token costs $1 in and $2 out for a million.

    A field that is given as `...` is left unstated.
    """
    gateways = []

    async def connect(max_cost="2", max_tokens=1_000_000, **fields):
        provider = {"base_url": server.url, "model": "stand-in", "price": {"input": 1, "output": 2}} | fields
        provider = {name: value for name, value in provider.items() if value is not ...}
        gateway = Gateway(Settings(providers={"local": provider}), database)
        gateways.append(gateway)
        await open_budget(database, "job", Decimal(max_cost), max_tokens)
        return lambda task="task": gateway.model(
            "local", Account(job_id="job", budget_id="job", task_id=task)
        )

    yield connect
    for gateway in gateways:
        await gateway.aclose()
