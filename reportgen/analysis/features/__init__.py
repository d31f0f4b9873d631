"""From typed columns to the matrices that models take."""

from reportgen.analysis.features.inputs import Extractor, Inputs
from reportgen.analysis.features.preparation import Preparation, Preparer
from reportgen.analysis.features.views import Prepared, View

__all__ = ["Extractor", "Inputs", "Preparation", "Prepared", "Preparer", "View"]
