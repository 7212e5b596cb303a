"""The learned parameters that reach a job. `rollout`, when set, overrides each pattern's own stage."""

from redraft.domain.feedback import Intent
from redraft.domain.style import Style
from redraft.learning.pattern import Key, Scope
from redraft.store.database import Database
from redraft.store.patterns import load_patterns


async def intent_defaults(database: Database, job_id: str, intent: Intent, rollout: int | None) -> Style:
    """What the plan of a feedback round starts from."""
    return await _defaults(database, job_id, (Scope.INTENT, intent), rollout)


async def user_defaults(database: Database, job_id: str, user_id: str | None, rollout: int | None) -> Style:
    """What this user's first draft starts from."""
    return await _defaults(database, job_id, (Scope.USER, user_id), rollout) if user_id else Style()


async def _defaults(database: Database, job_id: str, key: Key, rollout: int | None) -> Style:
    found = await load_patterns(database, key)
    return found[0].parameters if found and found[0].reaches(job_id, rollout) else Style()
