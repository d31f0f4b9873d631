"""Does it matter how gaps in numbers are filled?"""

from typing import get_args

import numpy as np

from reportgen.results.report import NotApplicable
from reportgen.results.studies import Missing
from reportgen.settings import Imputer
from reportgen.studies.context import Context
from reportgen.studies.stand_in import compare_choices


def run(context: Context) -> Missing | NotApplicable:
    inputs = context.contest.rows.inputs
    gappy = inputs.numbers.where(np.isnan(inputs.numbers.values).any(axis=0)).owners
    if not gappy:
        return NotApplicable("no_gaps_in_numbers")
    ways = [way for way in get_args(Imputer) if way != "group" or inputs.codes.owners]
    comparison, bench, scored = compare_choices(context, "impute", ways)
    flagged, plain = bench.merit(scored["flag"]), bench.merit(scored["median"])
    informative = bench.outcome(flagged, plain, len(ways)) == "better" and bench.has_signal(flagged, len(ways))
    return Missing(comparison, tuple(name for name in context.leading if name in gappy), informative)
