"""`redraft report`."""

from typing import TYPE_CHECKING

import typer

from starter.cli.learning import pattern_documents, print_patterns
from starter.cli.output import Json, complete, print_json

if TYPE_CHECKING:
    from redraft.learning.figures import FeedbackReport, Figure, Group

report = typer.Typer(rich_markup_mode=None, help="Figures from the store.")

_ROWS = {
    "applied": ("Applied", "{:.0%}"),
    "improved": ("Improved", "{:.0%}"),
    "rolled_back": ("Rolled back", "{:.0%}"),
    "rounds_per_item": ("Rounds an item", "{:.3g}"),
    "satisfaction": ("Satisfaction", "{:.3g}"),
    "seconds_per_round": ("Time a round", "{:.1f} s"),
    "cost_usd_per_round": ("Cost a round", "${:.4f}"),
}
_VERDICTS = {True: "met", False: "missed", None: ""}


@report.command()
def feedback(as_json: Json = False) -> None:
    """How well feedback works, beside the targets, and what has been learned."""
    complete(_feedback(as_json=as_json))


async def _feedback(*, as_json: bool) -> None:
    from redraft.learning.figures import feedback_report
    from redraft.learning.history import load_reviews
    from redraft.settings import load_settings
    from redraft.store.database import open_database
    from redraft.store.patterns import load_patterns

    settings = load_settings()
    async with open_database(settings.home) as database:
        result, found = feedback_report(await load_reviews(database)), await load_patterns(database)
    if as_json:
        documents = pattern_documents(found, settings.learning_rollout)
        print_json(result.model_dump(mode="json") | {"patterns": documents})
    else:
        _print_figures(result)
        print_patterns(found, settings.learning_rollout)


def _print_figures(result: "FeedbackReport") -> None:
    from rich.console import Console
    from rich.table import Table

    targets = Table("Figure", "Value", "Target", "", box=None, pad_edge=False)
    groups = Table("", "With learned defaults", "Without", box=None, pad_edge=False)
    sides = result.with_learned_defaults, result.without_learned_defaults
    groups.add_row("Jobs", *(str(side.jobs) for side in sides))
    groups.add_row("Approved", *map(_approved, sides))
    for name, (label, form) in _ROWS.items():
        figure = result.figures[name]
        target = f"{figure.aim} {form.format(figure.target)}"
        targets.add_row(label, _counted(figure, form), target, _VERDICTS[figure.met])
        groups.add_row(label, *(_counted(side.figures[name], form) for side in sides))
    for part in (targets, "", groups, ""):
        Console().print(part)


def _counted(figure: "Figure", form: str) -> str:
    return "no data" if figure.value is None else f"{form.format(figure.value)} (n={figure.count})"


def _approved(group: "Group") -> str:
    return f"{group.approved / group.decided:.0%} (n={group.decided})" if group.decided else "no data"
