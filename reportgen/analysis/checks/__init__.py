"""The reasons to trust or distrust a model."""

from reportgen.analysis.checks.gate import check_gate_names, gate_tripped
from reportgen.analysis.checks.leaks import find_leaks
from reportgen.analysis.checks.listing import check_listed_rows
from reportgen.analysis.checks.reviewing import review

__all__ = ["check_gate_names", "check_listed_rows", "find_leaks", "gate_tripped", "review"]
