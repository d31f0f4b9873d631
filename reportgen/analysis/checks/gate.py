"""--fail-on: the verdicts and findings that end a run with exit status 3."""

from collections.abc import Collection, Iterable

from reportgen.errors import InputError, suggestion
from reportgen.findings import CODES, Finding, Verdict

#: Each verdict that can be named, with those that trip it.
TRIPPED_BY = {"caution": ("caution", "do_not_use"), "do_not_use": ("do_not_use",)}


def check_gate_names(fail_on: Iterable[str]) -> None:
    known = (*TRIPPED_BY, *CODES)
    for name in fail_on:
        if name not in known:
            raise InputError(
                f"--fail-on: {name!r} is neither a failing verdict nor a finding. {suggestion(name, known)}"
            )


def gate_tripped(fail_on: Collection[str], verdict: Verdict, findings: Iterable[Finding]) -> bool:
    """A verdict trips on a worse one too. A code trips on its finding, however mild."""
    return any(verdict in TRIPPED_BY.get(name, ()) for name in fail_on) or any(f.code in fail_on for f in findings)
