import pytest

from reportgen.analysis.checks import check_gate_names, gate_tripped
from reportgen.errors import InputError
from reportgen.findings import Finding


@pytest.mark.parametrize(
    ("fail_on", "verdict", "tripped"),
    [
        ((), "do_not_use", False),
        (("caution",), "ready", False),
        (("caution",), "caution", True),
        (("caution",), "do_not_use", True),
        (("do_not_use",), "caution", False),
        (("drift",), "caution", False),
        (("drift", "leak"), "ready", True),
    ],
)
def test_the_gate(fail_on, verdict, tripped):
    assert gate_tripped(fail_on, verdict, [Finding("leak", "info")]) is tripped


def test_an_unknown_name_gets_a_suggestion():
    check_gate_names(["caution", "no_signal"])
    with pytest.raises(InputError, match="Did you mean 'do_not_use'"):
        check_gate_names(["do-not-use"])
