"""All that differs between binary, multiclass and regression questions."""

from reportgen.tasks.base import Task
from reportgen.tasks.binary import Binary
from reportgen.tasks.metrics import METRICS, Scored
from reportgen.tasks.multiclass import Multiclass
from reportgen.tasks.regression import Regression

__all__ = ["METRICS", "Binary", "Multiclass", "Regression", "Scored", "Task"]
