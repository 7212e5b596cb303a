"""A measured share, with its uncertainty."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from pydantic import BaseModel

_Z = NormalDist().inv_cdf(0.975)


class Proportion(BaseModel):
    """`interval` is Wilson's at 95%, which stays within 0 and 1 on small samples."""

    value: float
    n: int
    interval: tuple[float, float]

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} of {self.n} (95% interval {low:.1%} to {high:.1%})"


def proportion(outcomes: Iterable[bool]) -> Proportion:
    """The share that is true, of one outcome or more."""
    seen = list(outcomes)
    hits, n = sum(seen), len(seen)
    centre = (hits + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * sqrt(hits * (n - hits) / n + _Z**2 / 4) / (n + _Z**2)
    return Proportion(value=hits / n, n=n, interval=(round(abs(centre - reach), 4), round(centre + reach, 4)))
