"""Kinds of model, and how they are compared, blended and refitted."""

from reportgen.analysis.models.boosting import QUICK, Boosting, Forest
from reportgen.analysis.models.comparison import Candidate, Rows, Trial, compare
from reportgen.analysis.models.contest import LEARNERS, Contest, candidates_for, contest_of, run_contest
from reportgen.analysis.models.ensemble import Ensemble, Refit, for_test_rows
from reportgen.analysis.models.estimators import Estimator
from reportgen.analysis.models.linear import Baseline, Linear

__all__ = [
    "LEARNERS", "QUICK", "Baseline", "Boosting", "Candidate", "Contest", "Ensemble", "Estimator", "Forest", "Linear",
    "Refit", "Rows", "Trial", "candidates_for", "compare", "contest_of", "for_test_rows", "run_contest",
]  # fmt: skip
