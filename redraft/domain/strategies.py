"""The way from entrants to a winner, and a driver for a judge that answers at once."""

from collections.abc import Callable, Sequence

from redraft.domain.all_pairs import all_pairs
from redraft.domain.bracket import tournament
from redraft.domain.entrants import entrants_of
from redraft.domain.hearing import Finding, Hearing
from redraft.domain.judgement import Candidate, Comparison, JudgeRules, JudgeStrategy, Outcome
from redraft.domain.table import Course, Record, Table


def course(table: Table) -> Course:
    if len(table.entrants) == 1:
        return Outcome(winner=0, decided=True, confidence=1, metadata=table.metadata())
    if table.rules.strategy is JudgeStrategy.VOTE:
        return _vote(table)
    strategy = tournament if table.rules.strategy is JudgeStrategy.TOURNAMENT else all_pairs
    return (yield from strategy(table))


def play(
    candidates: Sequence[Candidate],
    rules: JudgeRules,
    ask: Callable[[int, int, int], Comparison | None],
    seed: int = 0,
    rank: Callable[[list[int]], list[int]] | None = None,
) -> Outcome:
    """`ask(first, second, repeat)` compares two candidates by index, or gives None for no usable reply.

    `rank` puts a cycle's members in order, best first, for `three_way`.
    """
    table = Table(Record(entrants=entrants_of(candidates), seed=seed), rules)
    steps = course(table)
    while True:
        try:
            due = next(steps)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
        for pairing in due.pairings:
            hearing = Hearing(pairing, rules, panel=1, seed=seed)
            while showings := hearing.due:
                hearing.heard |= {shown: Finding.of(ask(*shown[:3])) for shown in showings}
            table.settle(due.round, hearing.result)
        table.record.rankings += [(members, rank(members) if rank else []) for members in due.cycles]


def _vote(table: Table) -> Outcome:
    """Of answers with equal support the earlier wins, and the vote has then decided nothing."""
    voters = [entrant for entrant in table.entrants.values() if entrant.side is not None]
    if not voters:
        return Outcome(winner=None, decided=False, confidence=0, metadata=table.metadata())
    first = max(voters, key=lambda entrant: entrant.support)
    level = [entrant for entrant in voters if entrant.support == first.support]
    agreeing = [entrant for entrant in level if entrant.side == first.side]
    winner = max(agreeing, key=lambda entrant: entrant.confidence or 0)
    metadata = table.metadata().model_copy(update={"ties": int(level != agreeing)})
    return Outcome(
        winner=winner.index, decided=level == agreeing, confidence=first.support, metadata=metadata
    )
