"""A figure with its 95% range."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def scaled(self, factor: float, shift: float = 0.0) -> "Estimate":
        low, high = sorted((self.low * factor + shift, self.high * factor + shift))
        return Estimate(self.value * factor + shift, low, high)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def overlaps(self, other: "Estimate") -> bool:
        return self.low <= other.high and other.low <= self.high
