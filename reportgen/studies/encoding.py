"""Does it matter how categories become numbers?"""

from typing import get_args

from reportgen.results.report import NotApplicable
from reportgen.results.studies import Encoding
from reportgen.settings import Encoder
from reportgen.studies.context import Context
from reportgen.studies.stand_in import compare_choices


def run(context: Context) -> Encoding | NotApplicable:
    columns = tuple(name for name in context.leading if name in context.contest.rows.inputs.codes.owners)
    if not columns:
        return NotApplicable("no_categories")
    ordered = tuple(name for name, own in context.settings.columns.items() if own.order and name in columns)
    return Encoding(compare_choices(context, "encode", get_args(Encoder))[0], columns, ordered)
