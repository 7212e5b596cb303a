"""Means over trials, with intervals that allow for repeats of one case being alike."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf, sqrt
from statistics import fmean

from pydantic import BaseModel
from scipy.special import stdtrit

from redraft.domain.experiment import TrialId

# Under five, even a difference that never changes sign comes by chance one time in eight.
FEWEST_UNITS = 5


class Estimate(BaseModel):
    """`units` are what counts as independent: the cases, or the repeats where there is one case."""

    value: float
    interval: tuple[float, float] | None
    units: int

    @property
    def excludes_zero(self) -> bool:
        low, high = self.interval or (0, 0)
        return self.units >= FEWEST_UNITS and not low <= 0 <= high


def estimate(
    values: Iterable[tuple[TrialId, float]], least: float = -inf, most: float = inf
) -> Estimate | None:
    """Student's 95% interval with a cluster-robust error, which is the usual one for one trial a cluster."""
    measured = list(values)
    if not measured:
        return None
    mean = fmean(value for _, value in measured)
    by_case = len({trial.case for trial, _ in measured}) > 1
    residuals: dict[int, float] = defaultdict(float)
    for trial, value in measured:
        residuals[trial.case if by_case else trial.repeat] += value - mean
    units = len(residuals)
    if units < 2:
        return Estimate(value=mean, interval=None, units=units)
    error = sqrt(units / (units - 1) * sum(each**2 for each in residuals.values())) / len(measured)
    reach = float(stdtrit(units - 1, 0.975)) * error
    interval = round(max(least, mean - reach), 9), round(min(most, mean + reach), 9)
    return Estimate(value=mean, interval=interval, units=units)
