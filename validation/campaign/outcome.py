"""A case's predictions beside its real runs."""

import statistics
from dataclasses import dataclass

from cases import Case


@dataclass(frozen=True)
class Outcome:
    case: Case
    unseen: bool  # The trace was recorded on another machine.
    real: list[float]
    predicted: dict[str, float]  # By predictor; SMPI is absent where it cannot run.

    @property
    def truth(self) -> float:
        return statistics.median(self.real)

    @property
    def spread(self) -> float:
        return (max(self.real) - min(self.real)) / self.truth

    def error(self, predictor: str = "gapsim") -> float:
        return self.predicted[predictor] / self.truth - 1

    @property
    def counts(self) -> bool:
        """A case that needs no network model says nothing about one."""
        return abs(self.error("free")) > self.case.target

    @property
    def verdict(self) -> str:
        if abs(self.error()) <= self.case.target:
            return "met"
        in_range = min(self.real) <= self.predicted["gapsim"] <= max(self.real)
        return "in range" if in_range else "missed"
