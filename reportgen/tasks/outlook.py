"""What to expect among the rows that a decision is for, from what the test rows showed."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import ks_2samp

from reportgen.results.estimate import Estimate
from reportgen.tasks.classification import share_where
from reportgen.tasks.metrics import Scored

#: A mean score that differs by less than this share of itself changes no decision.
NOTABLE = 0.05
FEWEST_ALIKE = 30


@dataclass(frozen=True)
class Audience:
    """The open rows of a --score file, or else as many as are labelled."""

    rows: int
    #: Best first.
    scores: np.ndarray | None = None

    def scores_if_unlike(self, test: Scored) -> np.ndarray | None:
        """None where the test rows can stand for these as they are."""
        if self.scores is None or not len(self.scores):
            return None
        own, theirs = self.scores, np.sort(test.predicted[:, 0])[::-1]
        means = [[one[: max(len(one) // part, 1)].mean() for one in (own, theirs)] for part in (1, 5)]
        notable = any(abs(mine - usual) > NOTABLE * usual for mine, usual in means)
        return own if notable and ks_2samp(own, theirs, method="asymp").pvalue < 0.01 else None


@dataclass(frozen=True)
class Rate:
    """The chance of a hit among some rows."""

    estimate: Estimate
    replicates: np.ndarray

    @classmethod
    def among(cls, test: Scored, rows: np.ndarray) -> "Rate":
        estimate = share_where(test.blocks, test.y, rows)
        assert estimate is not None
        return cls(estimate, test.blocks.mean(test.y, rows))

    @classmethod
    def at(cls, test: Scored, scores: np.ndarray) -> "Rate":
        """That of the test rows within the span of these scores, with its odds moved by the gap in mean score."""
        theirs = test.predicted[:, 0]
        outside = np.maximum(np.maximum(scores.min() - theirs, theirs - scores.max()), 0)
        alike = outside <= np.sort(outside)[:FEWEST_ALIKE][-1]
        seen, own, usual = cls.among(test, alike), scores.mean(), theirs[alike].mean()
        factor = max(own * (1 - usual), 1e-12) / max(usual * (1 - own), 1e-12)
        ends = np.array([seen.estimate.value, seen.estimate.low, seen.estimate.high])
        ends, replicates = (rate * factor / (1 - rate + rate * factor) for rate in (ends, seen.replicates))
        return cls(Estimate(*ends.tolist()), replicates)

    def hits(self, rows: int) -> Estimate:
        """The count that so many rows will hold. Their own luck adds to the doubt about the rate."""
        rate = self.estimate
        luck = 1.96 * (rate.value * (1 - rate.value) / max(rows, 1)) ** 0.5
        down, up = (float(np.hypot(end - rate.value, luck)) for end in (rate.low, rate.high))
        return Estimate(rate.value, max(rate.value - down, 0), min(rate.value + up, 1)).scaled(rows)
